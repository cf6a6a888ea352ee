package dev.freshet.cli.change;

import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.cli.console.Terminal;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "apply",
        description = "Moves a running or stopped service to the edited pipeline, at one log position.")
public final class ApplyCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ChangeOptions options;

    public ApplyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        Deployment edited = options.read(terminal);
        if (!new PlanRecord(edited.folder().path()).exists()) {
            throw new FreshetException(
                    Fault.USAGE,
                    "no pipeline has run on " + edited.folder().path()
                            + "; start this one with \"freshet run\", or pass the service's --data-dir");
        }
        return options.change(edited, List.of(), List.of(), terminal);
    }
}
