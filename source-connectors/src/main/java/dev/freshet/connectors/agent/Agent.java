package dev.freshet.connectors.agent;

import dev.freshet.records.FreshetException;
import dev.freshet.regulator.internal.Endpoint;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs connectors, each on a thread of its own, until it is closed. */
public final class Agent implements AutoCloseable {
    private static final Duration LONGEST_STOP = Duration.ofSeconds(10);

    /** Hears from the connectors' threads. */
    public interface Listener {
        /** Every connector follows its source, or waits for the staging area. */
        void ready();

        void notice(String message);

        /** A connector has stopped for good. */
        void halted(FreshetException cause);
    }

    private final List<ConnectorThread> threads;
    private final ProgressReporter reporter;

    private Agent(List<ConnectorThread> threads, ProgressReporter reporter) {
        this.threads = threads;
        this.reporter = reporter;
    }

    /**
     * Checks every source, and only then starts to follow them.
     *
     * @param stagingArea is asked again after each outage, since the service may come back at another address
     */
    public static Agent start(List<Connector> connectors, Supplier<Endpoint> stagingArea, Listener listener)
            throws InterruptedException {
        for (Connector connector : connectors) {
            connector.check();
        }
        List<ConnectorThread> threads = connectors.stream()
                .map(connector -> new ConnectorThread(connector, stagingArea, listener))
                .toList();
        var unused = CompletableFuture.allOf(
                        threads.stream().map(ConnectorThread::underWay).toArray(CompletableFuture<?>[]::new))
                .thenRun(listener::ready);
        threads.forEach(ConnectorThread::start);
        ProgressReporter reporter = new ProgressReporter(threads, stagingArea);
        reporter.start();
        return new Agent(threads, reporter);
    }

    /** Stops reading, and gives what was read a moment to be staged. */
    @Override
    public void close() {
        threads.forEach(ConnectorThread::requestStop);
        try {
            for (ConnectorThread thread : threads) {
                thread.awaitEnd(LONGEST_STOP);
            }
            reporter.stop(LONGEST_STOP);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
