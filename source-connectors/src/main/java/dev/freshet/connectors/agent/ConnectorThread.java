package dev.freshet.connectors.agent;

import dev.freshet.connectors.file.SenderNames;
import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Heap;
import dev.freshet.records.block.Changes;
import dev.freshet.records.type.Field;
import dev.freshet.records.wire.SourceProgress;
import dev.freshet.regulator.internal.DirectSender;
import dev.freshet.regulator.internal.Endpoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps one connector running. An outage, of the source or of the staging area, ends a run; the next one reads on. */
final class ConnectorThread implements ConnectorContext {
    /** After this long without the staging area, its address is looked up again. */
    static final Duration PATIENCE = Duration.ofSeconds(3);

    private static final Duration FAREWELL = Duration.ofSeconds(2);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LAST_PAUSE_MILLIS = 2_000;
    private static final long GATE_POLL_MILLIS = 20;

    private final SourceConnector connector;
    private final Supplier<Endpoint> stagingArea;
    private final LookupGate gate;
    private final ConnectorAgent.Listener listener;
    private final BackgroundThread thread = BackgroundThread.of("connector", this::runUntilStopped, this::halt);
    private final CompletableFuture<Boolean> underWay = new CompletableFuture<>();
    private final List<RegulatorFeed> feeds = new ArrayList<>();
    private final Map<String, SourceState> sources = new LinkedHashMap<>();
    private volatile boolean stopping;
    private volatile boolean outdated;
    private volatile boolean hasStarted;
    private boolean checked;
    private long pauseMillis = FIRST_PAUSE_MILLIS;
    private @Nullable String outage;

    /** Why none of its sources is being read, or empty. */
    private volatile String failure = "";

    ConnectorThread(
            SourceConnector connector,
            Supplier<Endpoint> stagingArea,
            LookupGate gate,
            ConnectorAgent.Listener listener) {
        this.connector = connector;
        this.stagingArea = stagingArea;
        this.gate = gate;
        this.listener = listener;
        connector.sources().forEach(source -> sources.put(source, new SourceState(source)));
    }

    /** Before the start, or else the thread does it itself, and waits until it passes. */
    void check() throws InterruptedException {
        if (!checked) {
            connector.check();
            checked = true;
        }
    }

    void start() {
        thread.start();
    }

    CompletableFuture<Boolean> underWay() {
        return underWay;
    }

    List<String> sources() {
        return connector.sources();
    }

    boolean hasStarted() {
        return hasStarted;
    }

    /** Whether the source is staged through that moment, or cannot be without help. For any thread. */
    boolean hasSettled(String source, long nanos) {
        return state(source).isStagedThrough(nanos)
                || (!connector.stallsEndByThemselves() && state(source).isStalled());
    }

    /** For any thread. */
    Stream<SourceProgress> progress() {
        return sources.values().stream().map(source -> source.progress(failure));
    }

    void requestStop() {
        stopping = true;
        thread.interrupt();
    }

    void awaitEnd(Duration timeout) {
        thread.join(timeout);
    }

    @Override
    public SourceFeed open(String source, String name) throws InterruptedException {
        DirectSender sender =
                DirectSender.connect(stagingArea.get(), SenderNames.ofFeed(source, name), PATIENCE, this::requirePlan);
        RegulatorFeed feed = new RegulatorFeed(sender, this::awaitLookedUp, feeds::remove);
        feeds.add(feed);
        return feed;
    }

    @Override
    public void started() {
        if (outage != null) {
            notice(connector.description() + ": going on");
        }
        outage = null;
        failure = "";
        hasStarted = true;
        underWay.complete(true);
    }

    @Override
    public void readThrough(String source, long nanos) {
        List<BooleanSupplier> tests =
                feeds.stream().map(feed -> feed.sender().stagedTest()).toList();
        state(source).readThrough(nanos, () -> tests.stream().allMatch(BooleanSupplier::getAsBoolean));
    }

    @Override
    public void stalled(String source, String reason) {
        state(source).stalled(reason);
    }

    @Override
    public void notice(String message) {
        listener.notice(message);
    }

    /** Ends the thread, whose unstaged rows a connector for the new plan reads again. */
    private void requirePlan(Map<String, List<Field>> served) {
        if (!listener.fits(served)) {
            outdated = true;
            stopping = true;
            throw new FreshetException(Fault.ENVIRONMENT, "the service has another plan");
        }
    }

    private Changes awaitLookedUp(Changes changes, SourceFeed feed) throws InterruptedException {
        String source = changes.source();
        long startNanos = System.nanoTime();
        boolean told = false;
        for (Optional<String> first = gate.obstacle(source); first.isPresent(); first = gate.obstacle(source)) {
            String reason = "it looks up " + first.get() + ", which has not caught up yet";
            stalled(source, reason);
            if (!told && System.nanoTime() - startNanos > PATIENCE.toNanos()) {
                notice(source + " waits: " + reason);
                told = true;
            }
            feed.requireAlive();
            Thread.sleep(GATE_POLL_MILLIS);
        }
        return changes;
    }

    private SourceState state(String source) {
        return Objects.requireNonNull(sources.get(source), source);
    }

    private void runUntilStopped() throws InterruptedException {
        while (!stopping) {
            runOnce();
        }
    }

    private void halt(FreshetException cause) {
        Heap.escalateIfRanOut(cause);
        failure = cause.getMessage();
        listener.halted(cause);
    }

    private void runOnce() throws InterruptedException {
        long startNanos = System.nanoTime();
        try {
            checkPatiently();
            connector.follow(this);
        } catch (RuntimeException e) {
            // An interrupt reaches a read of a file or a socket as that library's own failure.
            if (!stopping) {
                waitOut(e);
            }
        } finally {
            hangUp();
            sources.values().forEach(SourceState::runEnded);
        }
        if (!stopping) {
            boolean ranLong = System.nanoTime() - startNanos > PATIENCE.toNanos();
            pauseMillis = ranLong ? FIRST_PAUSE_MILLIS : Math.min(LAST_PAUSE_MILLIS, pauseMillis * 2);
            Thread.sleep(pauseMillis);
        }
    }

    /** A plan may be applied before the source's own migration, and that must not stop the agent's other sources. */
    private void checkPatiently() throws InterruptedException {
        try {
            check();
        } catch (FreshetException e) {
            throw new FreshetException(Fault.ENVIRONMENT, e.getMessage(), e);
        }
    }

    private void waitOut(RuntimeException thrown) {
        if (!(thrown instanceof FreshetException known) || known.fault() != Fault.ENVIRONMENT) {
            throw thrown;
        }
        failure = known.getMessage();
        if (!known.getMessage().equals(outage)) {
            outage = known.getMessage();
            notice(connector.description() + ": " + outage + " (trying again)");
        }
        underWay.complete(true);
    }

    private void hangUp() {
        // The interrupt that asked for a stop must not cut the farewell short.
        Thread.interrupted();
        for (RegulatorFeed feed : List.copyOf(feeds)) {
            try (feed) {
                feed.sender().drain(FAREWELL);
            } catch (FreshetException e) {
                if (!outdated) {
                    notice(connector.description() + ": " + e.getMessage());
                }
            }
        }
    }
}
