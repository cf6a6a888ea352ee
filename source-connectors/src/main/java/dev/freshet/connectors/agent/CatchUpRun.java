package dev.freshet.connectors.agent;

import dev.freshet.connectors.file.SenderNames;
import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Changes;
import dev.freshet.regulator.internal.DirectSender;
import dev.freshet.regulator.internal.Endpoint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Runs a connector until its sources are read up to the present, and passes what they held through a filter. An outage is
 * not waited out, since the filter would see some rows twice.
 */
public final class CatchUpRun implements ConnectorContext {
    private final SourceConnector connector;
    private final Endpoint stagingArea;
    private final UnaryOperator<Changes> filter;
    private final Consumer<String> notices;
    private final long startNanos = System.nanoTime();
    private final Set<String> behind;
    private final List<RegulatorFeed> feeds = new ArrayList<>();

    private CatchUpRun(
            SourceConnector connector, Endpoint stagingArea, UnaryOperator<Changes> filter, Consumer<String> notices) {
        this.connector = connector;
        this.stagingArea = stagingArea;
        this.filter = filter;
        this.notices = notices;
        this.behind = new HashSet<>(connector.sources());
    }

    /** Returns once all that was read is staged, with its cursors. The connector must have been checked. */
    public static void run(
            SourceConnector connector, Endpoint stagingArea, UnaryOperator<Changes> filter, Consumer<String> notices)
            throws InterruptedException {
        // A connector is stopped by an interrupt, which must not be taken for one of the caller's.
        FutureTask<Boolean> task = new FutureTask<>(new CatchUpRun(connector, stagingArea, filter, notices)::follow);
        try (BackgroundThread thread =
                BackgroundThread.of("catch-up", task::run).start()) {
            task.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        }
    }

    @Override
    public SourceFeed open(String source, String name) throws InterruptedException {
        DirectSender sender =
                DirectSender.connect(stagingArea, SenderNames.ofFeed(source, name), ConnectorThread.PATIENCE);
        RegulatorFeed feed = new RegulatorFeed(
                sender,
                (changes, via) -> behind.contains(changes.source()) ? filter.apply(changes) : changes,
                feeds::remove);
        feeds.add(feed);
        return feed;
    }

    @Override
    public void started() {}

    @Override
    public void readThrough(String source, long nanos) {
        if (nanos - startNanos >= 0 && behind.remove(source) && behind.isEmpty()) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void stalled(String source, String reason) {
        if (!connector.stallsEndByThemselves()) {
            throw new FreshetException(Fault.USAGE, "source " + source + " cannot be read to its end: " + reason);
        }
    }

    @Override
    public void notice(String message) {
        notices.accept(message);
    }

    private boolean follow() throws InterruptedException {
        try {
            try {
                connector.follow(this);
            } catch (InterruptedException | RuntimeException e) {
                if (!behind.isEmpty()) {
                    throw e;
                }
            }
            var unusedFlag = Thread.interrupted();
            for (RegulatorFeed feed : feeds) {
                feed.sender().awaitTransactionsStaged();
            }
            return true;
        } finally {
            List.copyOf(feeds).forEach(SourceFeed::close);
        }
    }
}
