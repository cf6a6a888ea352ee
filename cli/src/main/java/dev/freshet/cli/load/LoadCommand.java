package dev.freshet.cli.load;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.adsa.restore.FirstAdoption;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.FileArguments;
import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SourceFile;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "load",
        description = "Loads files with no running service, and ends. Run again, it adds only what is new.")
public final class LoadCommand implements Callable<Integer> {
    /** The staging area is in this process, and reports its own failures. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** Enough to keep the database busy. Reading further ahead would only fill the log. */
    private static final long LEAD_ROWS = 750_000;

    private final Terminal terminal;

    @Mixin
    private FileArguments arguments;

    @Mixin
    private SnapshotOptions snapshot;

    @Mixin
    private ResendOptions resend;

    public LoadCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        Deployment deployment = arguments.deployment(terminal);
        List<SourceFile> files = snapshot.applyTo(
                arguments.files(deployment.pipeline()), deployment.pipeline().zone());
        FileSender.check(files);
        FirstAdoption.copyKeylessTables(deployment, terminal::say);
        try (StagingArea service = StagingArea.forOneLoad(deployment)) {
            terminal.say("warehouse: " + service.warehouse());
            int exitCode = service.feed(stagingArea -> {
                FileTransfer transfer = new FileTransfer(terminal);
                transfer.rejectedEarlier(service.staging().awaitBacklog());
                return transfer.send(
                        resend.applyTo(files, deployment, service.client()::rejects, service.client()::query),
                        new FileSender(stagingArea, PATIENCE).withLeadLimit(LEAD_ROWS));
            });
            service.finish();
            return exitCode;
        }
    }
}
