package dev.freshet.cli.load;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.follow.LiveCatchUp;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.adsa.restore.FirstAdoption;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.FileArguments;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "load",
        description =
                "Loads files with no running service, and ends. Run again, it adds only what is new. With no file,"
                        + " it reads the live sources up to the present.")
public final class LoadCommand implements Callable<Integer> {
    /** The staging area is in this process, and reports its own failures. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** Enough to keep the database busy. Reading further ahead would only fill the log. */
    private static final long LEAD_ROWS = 750_000;

    private final Terminal terminal;

    @Spec
    private CommandSpec spec;

    @Mixin
    private PipelineOptions pipeline;

    @Parameters(index = "1..*", arity = "0..*", paramLabel = "SOURCE=FILE", description = FileArguments.HELP)
    private List<String> arguments = List.of();

    @Mixin
    private SnapshotOptions snapshot;

    @Mixin
    private ResendOptions resend;

    public LoadCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        Deployment deployment = pipeline.read(terminal);
        if (arguments.isEmpty()) {
            return catchUp(deployment);
        }
        List<SourceFile> files = snapshot.applyTo(
                FileArguments.files(arguments, deployment.pipeline()),
                deployment.pipeline().zone());
        FileSender.check(files);
        FirstAdoption.copyKeylessTables(deployment, terminal::say);
        try (StagingArea service = StagingArea.forOneLoad(deployment)) {
            terminal.say("warehouse: " + service.services().warehouse());
            int exitCode = service.feed(stagingArea -> {
                FileTransfer transfer = new FileTransfer(terminal);
                transfer.rejectedEarlier(service.runtime().awaitBacklog());
                return transfer.send(
                        resend.applyTo(
                                files,
                                deployment,
                                service.services().client()::rejects,
                                service.services().client()::query),
                        new FileSender(stagingArea, PATIENCE).withLeadLimit(LEAD_ROWS));
            });
            service.finish();
            return exitCode;
        }
    }

    private int catchUp(Deployment deployment) throws InterruptedException {
        if (spec.commandLine().getParseResult().matchedOptions().stream()
                .map(option -> option.longestName())
                .anyMatch(name -> !name.equals("--data-dir") && !name.equals("--warehouse"))) {
            throw new FreshetException(Fault.USAGE, "these options are about files; name the files as SOURCE=FILE");
        }
        LiveCatchUp sources = new LiveCatchUp(deployment);
        sources.check();
        FirstAdoption.copyKeylessTables(deployment, terminal::say);
        try (StagingArea service = StagingArea.forOneLoad(deployment)) {
            terminal.say("warehouse: " + service.services().warehouse());
            long rejected = service.feed(stagingArea -> {
                sources.run(stagingArea, service.runtime().progress(), terminal::say);
                return service.runtime().awaitLoaded();
            });
            service.finish();
            terminal.result("caught up with " + sources.description());
            return FileTransfer.exitCode(rejected > 0, terminal);
        }
    }
}
