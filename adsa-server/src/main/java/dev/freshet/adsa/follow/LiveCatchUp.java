package dev.freshet.adsa.follow;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.ingest.ProgressListener;
import dev.freshet.connectors.agent.CatchUpRun;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.records.wire.SourceProgress;
import dev.freshet.regulator.internal.Endpoint;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Reads all live sources up to their present position, and ends. An agent goes on from the cursors that it leaves. */
public final class LiveCatchUp {
    private final List<SourceConnector> connectors;

    public LiveCatchUp(Deployment deployment) {
        SourceConnectors.requireLiveSources(deployment.pipeline(), ", or name the files to load as SOURCE=FILE");
        connectors = SourceConnectors.ofAll(deployment).stream()
                .sorted(SourceConnectors.readingOrder(deployment.plan(), source -> true))
                .toList();
    }

    /** Throws if a source cannot be read. */
    public void check() throws InterruptedException {
        for (SourceConnector connector : connectors) {
            connector.check();
        }
    }

    /** Returns once all that was read is staged, and the listener has been told how fresh that makes each source. */
    public void run(Endpoint stagingArea, ProgressListener progress, Consumer<String> notices)
            throws InterruptedException {
        ProgressListener.Reports reports = progress.connected("load", false);
        for (SourceConnector connector : connectors) {
            OptionalLong startNanos = OptionalLong.of(progress.nowNanos());
            CatchUpRun.run(connector, stagingArea, UnaryOperator.identity(), notices);
            connector.sources().forEach(source -> reports.accept(new SourceProgress(source, startNanos, "")));
        }
    }

    public String description() {
        return SourceConnectors.describe(connectors);
    }
}
