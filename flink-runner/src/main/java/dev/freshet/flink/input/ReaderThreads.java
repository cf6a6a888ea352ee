package dev.freshet.flink.input;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SendListener;
import dev.freshet.connectors.file.SenderNames;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.type.Times;
import dev.freshet.regulator.internal.SourceWatermark;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The threads that read files or follow topics, a little ahead of whoever takes their changes. */
final class ReaderThreads implements ConnectorContext, SendListener, AutoCloseable {
    private static final int ARRIVALS_AHEAD = 2;
    private static final long TICK_MILLIS = 1_000;
    private static final long OUTAGE_PAUSE_MILLIS = 2_000;
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(2);

    private final BlockingQueue<ReaderEvent> arrivals = new ArrayBlockingQueue<>(ARRIVALS_AHEAD);
    private final List<BackgroundThread> threads = new ArrayList<>();
    private final Map<String, SenderOffset> places;
    private final InputSequencer.Listener listener;
    private final Map<String, SourceWatermark> watermarks = new ConcurrentHashMap<>();
    private final AtomicLong handed = new AtomicLong();
    private final AtomicLong taken = new AtomicLong();
    private volatile boolean closed;

    ReaderThreads(Map<String, SenderOffset> places, InputSequencer.Listener listener) {
        this.places = new ConcurrentHashMap<>(places);
        this.listener = listener;
    }

    void read(List<SourceFile> files) {
        start(() -> {
            FileSender sender = new FileSender(this::line);
            for (SourceFile file : files) {
                hand(new ReaderEvent.FileEnded(sender.send(List.of(file), this).get(0)));
            }
            hand(new ReaderEvent.InputEnded());
        });
    }

    void follow(SourceConnector connector) {
        start(() -> {
            String outage = "";
            boolean checked = false;
            while (!closed) {
                try {
                    if (!checked) {
                        connector.check();
                        checked = true;
                    }
                    connector.follow(this);
                } catch (FreshetException e) {
                    if (e.fault() != Fault.ENVIRONMENT || closed) {
                        throw e;
                    } else if (!e.getMessage().equals(outage)) {
                        outage = e.getMessage();
                        notice(connector.description() + ": " + outage + " (trying again)");
                    }
                    Thread.sleep(OUTAGE_PAUSE_MILLIS);
                }
            }
        });
    }

    void tick() {
        start(() -> {
            while (!closed) {
                Thread.sleep(TICK_MILLIS);
                hand(new ReaderEvent.Tick());
            }
        });
    }

    boolean isEmpty() {
        return arrivals.isEmpty();
    }

    @Nullable
    ReaderEvent poll() {
        ReaderEvent next = arrivals.poll();
        if (next != null) {
            taken.incrementAndGet();
        }
        return next;
    }

    /** By source, the time before which all that it committed has been polled. One that is not known is left out. */
    Map<String, Long> polledThroughMicros() {
        Map<String, Long> through = new HashMap<>();
        watermarks.forEach((source, watermark) -> watermark
                .throughNanos()
                .ifPresent(nanos -> through.put(
                        source, Times.truncatedMicros(Instant.now().minusNanos(System.nanoTime() - nanos)))));
        return through;
    }

    void hand(ReaderEvent arrival) throws InterruptedException {
        if (arrival instanceof ReaderEvent.Changed changed) {
            places.put(changed.sender(), changed.place());
        }
        handed.incrementAndGet();
        arrivals.put(arrival);
        listener.wake();
    }

    @Override
    public SourceFeed open(String source, String name) {
        return line(SenderNames.ofFeed(source, name));
    }

    @Override
    public void started() {}

    @Override
    public void readThrough(String source, long nanos) {
        long ahead = handed.get();
        watermarks.computeIfAbsent(source, name -> new SourceWatermark()).offer(nanos, () -> taken.get() >= ahead);
    }

    /** A job has no status to show the reason in. */
    @Override
    public void stalled(String source, String reason) {}

    @Override
    public void notice(String message) {
        listener.notice(message);
    }

    @Override
    public void close() {
        closed = true;
        threads.forEach(BackgroundThread::interrupt);
        threads.forEach(thread -> thread.join(CLOSE_WAIT));
    }

    private JobFeed line(String sender) {
        return new JobFeed(sender, places.getOrDefault(sender, SenderOffset.START), this);
    }

    private void start(BackgroundThread.Work work) {
        threads.add(BackgroundThread.of("reader", work, this::fail).start());
    }

    private void fail(FreshetException cause) {
        try {
            if (!closed) {
                hand(new ReaderEvent.Failed(cause));
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }
}
