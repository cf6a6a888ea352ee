package dev.freshet.adsa.ingest;

import dev.freshet.records.wire.Frame;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The part of a {@link SenderSession} that gives the sender the staging area's clock, and takes its reports of progress. */
final class ProgressExchange {
    /** The clock is sent again while reports come, so that neither drift nor one late frame skews them for long. */
    private static final long CLOCK_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final ProgressListener listener;
    private final ProgressListener.Reports reports;
    private final Predicate<String> writable;
    private final Consumer<Frame> wire;
    private long clockSentNanos;

    ProgressExchange(ProgressListener listener, Frame.Hello hello, Predicate<String> writable, Consumer<Frame> wire) {
        this.listener = listener;
        this.reports = listener.connected(hello.sender(), hello.sendsBlocks());
        this.writable = writable;
        this.wire = wire;
    }

    void sendClock() {
        clockSentNanos = listener.nowNanos();
        wire.accept(new Frame.Clock(clockSentNanos));
    }

    void received(Frame.Progress progress) {
        progress.sources().stream().filter(each -> writable.test(each.source())).forEach(reports::accept);
        if (listener.nowNanos() - clockSentNanos >= CLOCK_PERIOD_NANOS) {
            sendClock();
        }
    }

    void close() {
        reports.disconnected();
    }
}
