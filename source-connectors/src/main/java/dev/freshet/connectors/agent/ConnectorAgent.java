package dev.freshet.connectors.agent;

import dev.freshet.records.FreshetException;
import dev.freshet.records.type.Field;
import dev.freshet.regulator.internal.Endpoint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs connectors, each on a thread of its own, until it is closed. */
public final class ConnectorAgent implements AutoCloseable {
    private static final Duration LONGEST_STOP = Duration.ofSeconds(10);

    /** Hears from the connectors' threads. */
    public interface Listener {
        /** Every connector follows its source, or waits for the staging area. */
        void ready();

        void notice(String message);

        /**
         * Whether the connectors may go on under the plan that the staging area runs. If not, each of them ends before it
         * has sent another row, and the agent is to be closed and another started. It must not wait.
         *
         * @param served the columns of each source that the agent may write
         */
        boolean fits(Map<String, List<Field>> served);

        /** A connector has stopped for good. */
        void halted(FreshetException cause);
    }

    private final List<ConnectorThread> threads;
    private final AgentProgressReporter reporter;
    private final Listener listener;

    /**
     * @param lookedUp gives the sources that must have caught up before one sends its first row
     * @param stagingArea is asked again after each outage, since the service may come back at another address
     */
    public ConnectorAgent(
            List<SourceConnector> connectors,
            Function<String, Set<String>> lookedUp,
            Supplier<Endpoint> stagingArea,
            Listener listener) {
        LookupGate gate = new LookupGate();
        this.threads = connectors.stream()
                .map(connector -> new ConnectorThread(connector, stagingArea, gate, listener))
                .toList();
        this.reporter = new AgentProgressReporter(threads, stagingArea);
        this.listener = listener;
        gate.arrange(threads, lookedUp);
    }

    /** Throws if any source cannot be followed right now. Without this call, such a source is waited for. */
    public void check() throws InterruptedException {
        for (ConnectorThread thread : threads) {
            thread.check();
        }
    }

    public void start() {
        var unused = CompletableFuture.allOf(
                        threads.stream().map(ConnectorThread::underWay).toArray(CompletableFuture<?>[]::new))
                .thenRun(listener::ready);
        threads.forEach(ConnectorThread::start);
        reporter.start();
    }

    /** The sources that have been followed, if only for a moment. */
    public List<String> startedSources() {
        return threads.stream()
                .filter(ConnectorThread::hasStarted)
                .flatMap(thread -> thread.sources().stream())
                .toList();
    }

    /** Stops reading, and gives what was read a moment to be staged. */
    @Override
    public void close() {
        threads.forEach(ConnectorThread::requestStop);
        threads.forEach(thread -> thread.awaitEnd(LONGEST_STOP));
        reporter.stop(LONGEST_STOP);
    }
}
