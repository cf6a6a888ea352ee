package dev.freshet.cli.serve;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.follow.ReplanningAgent;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.cli.options.StagingAddressOption;
import dev.freshet.records.FreshetException;
import dev.freshet.regulator.internal.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "agent",
        description = "Follows files, spools, binlogs and topics until it is stopped. Prints a line that starts with"
                + " \"ready\".",
        footer = StagingAddressOption.TOKEN_HELP)
public final class AgentCommand implements Callable<Integer>, ReplanningAgent.Host {
    private final Terminal terminal;
    private final StopSignal stop;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private StagingAddressOption stagingArea;

    @Option(
            names = "--source",
            paramLabel = "NAME",
            split = ",",
            description = "Follows only these sources. Default: all that are live.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--resnapshot",
            paramLabel = "NAME",
            split = ",",
            description =
                    "Gives up these sources' place in a binlog or topic, and reads them anew. For one start only.")
    private List<String> toReadAgain = new ArrayList<>();

    public AgentCommand(Terminal terminal, StopSignal stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    @Override
    public Integer call() throws InterruptedException {
        stop.heed();
        new ReplanningAgent(only, toReadAgain, this).run();
        terminal.say("stopped: the next start goes on from here");
        return ExitCode.DONE;
    }

    @Override
    public Deployment readPipeline() {
        return pipeline.read(terminal);
    }

    @Override
    public Endpoint findStagingArea(Deployment deployment) {
        return stagingArea.find(deployment, terminal);
    }

    @Override
    public void following(String description, boolean first) {
        terminal.result((first ? "ready: following " : "took up the service's plan: following ") + description);
    }

    @Override
    public void notice(String message) {
        terminal.say(message);
    }

    @Override
    public void halted(FreshetException cause) {
        stop.fail(cause);
    }

    @Override
    public boolean await(CompletableFuture<?> event) {
        stop.await(() -> {}, event);
        return !stop.isRequested();
    }
}
