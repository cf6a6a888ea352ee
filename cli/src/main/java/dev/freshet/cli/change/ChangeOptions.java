package dev.freshet.cli.change;

import dev.freshet.adsa.change.PendingChange;
import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.ListenPolicy;
import dev.freshet.adsa.deploy.ServiceClient;
import dev.freshet.adsa.node.ChangeRequest;
import dev.freshet.adsa.node.ChangeRoute;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.load.FileTransfer;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.engine.change.safety.PlanChange;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.DeleteLimit;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.regulator.internal.Endpoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code apply} and {@code rebuild} share: their options, and the way to a running or a stopped service. */
final class ChangeOptions {
    /** How long to wait for a service that has lost its warehouse, or has died, in the middle of a change. */
    private static final Duration RESTART_PATIENCE = Duration.ofSeconds(30);

    private static final Duration GLANCE = Duration.ofMillis(50);

    @Mixin
    private PipelineOptions pipeline;

    @Option(names = "--dry-run", description = "Says what would happen, and changes nothing.")
    private boolean dryRun;

    @Option(
            names = "--from-now",
            description = "Lets edits apply to new rows only, where those that are loaded cannot follow.")
    private boolean fromNow;

    boolean isDryRun() {
        return dryRun;
    }

    boolean isFromNow() {
        return fromNow;
    }

    Deployment read(Terminal terminal) {
        Deployment edited = pipeline.read(terminal);
        edited.folder().requireNoFlinkState();
        return edited;
    }

    int change(Deployment edited, List<String> rebuilt, List<SourceFile> files, Terminal terminal)
            throws InterruptedException {
        Optional<ServiceClient> running = ServiceClient.on(edited.folder());
        if (running.isEmpty()) {
            StagingArea.finishChange(edited);
        }
        ChangeRequest request = ChangeRequest.of(edited, rebuilt, files, fromNow);
        PlanChange change = request.workOut(edited);
        List<SourceFile> snapshots = snapshots(files, change);
        snapshots.forEach(
                file -> terminal.result(file.path() + " is first loaded as a snapshot of " + file.sourceName()));
        List<String> lines = change.description();
        (lines.isEmpty() ? List.of("no source, step or table changes") : lines).forEach(terminal::result);
        if (dryRun) {
            terminal.say("nothing was changed; "
                    + (change.canRunBeside() ? "loading would go on meanwhile" : "senders would pause meanwhile"));
            return ExitCode.DONE;
        }
        if (running.isPresent()) {
            String address = edited.folder().announced(DataFolder.Role.STAGING).orElse(ListenPolicy.DEFAULT_SENDERS);
            send(snapshots, edited.localEndpoint(Addresses.parse(address), Optional.empty()), terminal);
            ask(running.get(), request, edited.folder());
        } else {
            request.excuseLosses(change, edited);
            // Services that run elsewhere may have been started from the edited file already.
            edited.under(change.before()).serveTables();
            try (StagingArea service = StagingArea.forOneLoad(edited.under(change.before()))) {
                service.feed(stagingArea -> send(snapshots, stagingArea, terminal));
                service.runtime().maintenance().change(request.order(change, edited));
                service.switchTo(edited);
                service.finish();
            }
        }
        terminal.result(rebuilt.isEmpty() ? "applied" : "rebuilt " + String.join(", ", rebuilt));
        return ExitCode.DONE;
    }

    /** A keyed source's state must hold the very rows of its file, under the plan that still runs. */
    private static List<SourceFile> snapshots(List<SourceFile> files, PlanChange change) {
        List<SourceFile> snapshots = new ArrayList<>();
        for (SourceFile file : files) {
            SourceSpec source = change.before()
                    .pipeline()
                    .source(file.sourceName())
                    .orElseThrow(() -> new FreshetException(
                            Fault.USAGE,
                            "source " + file.sourceName() + " is new; apply the edit, and then send it the file"))
                    .spec();
            if (source.isKeyed()
                    && snapshots.stream().anyMatch(other -> other.sourceName().equals(source.name()))) {
                throw new FreshetException(
                        Fault.USAGE, "a snapshot is the whole of source " + source.name() + "; give it as one file");
            } else if (source.isKeyed()) {
                Pipeline edited = change.after().pipeline();
                snapshots.add(SourceFile.of(
                                file.path(),
                                source,
                                edited.source(source.name()).orElseThrow().format(),
                                edited.zone())
                        .asSnapshot(new Snapshot(Optional.empty(), Optional.of(DeleteLimit.DEFAULT))));
            }
        }
        return snapshots;
    }

    private static int send(List<SourceFile> snapshots, Endpoint stagingArea, Terminal terminal)
            throws InterruptedException {
        return snapshots.isEmpty()
                ? ExitCode.DONE
                : new FileTransfer(terminal).send(snapshots, new FileSender(stagingArea, RESTART_PATIENCE));
    }

    /** A service that dies in the middle gives no answer, so the record decides which plan stands. */
    private static void ask(ServiceClient service, ChangeRequest request, DataFolder folder)
            throws InterruptedException {
        Optional<String> asked = folder.announced(DataFolder.Role.API);
        FreshetException failure = null;
        try {
            service.post(ChangeRoute.PATH, request, String.class);
        } catch (FreshetException e) {
            failure = e;
        }
        PendingChange pending = new PendingChange(folder.path());
        PlanRecord record = new PlanRecord(folder.path());
        long deadline = System.nanoTime() + RESTART_PATIENCE.toNanos();
        while (pending.isReady() || record.changeId().equals(request.id())) {
            boolean restarted = folder.announced(DataFolder.Role.API).isPresent()
                    && !folder.announced(DataFolder.Role.API).equals(asked);
            if (!pending.isReady() && (failure == null || restarted)) {
                return;
            } else if (System.nanoTime() - deadline > 0) {
                throw new FreshetException(
                        Fault.ENVIRONMENT,
                        "the service has not finished the change; see its output, and run this again to learn which plan stands");
            }
            Thread.sleep(GLANCE.toMillis());
        }
        if (failure != null) {
            throw failure;
        }
    }
}
