package dev.freshet.adsa.log;

import dev.freshet.records.block.LogEntry;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands out a {@link StagingLog}'s entries in order, once they are durable. One thread reads; any may close. */
public final class LogReader implements AutoCloseable {
    private final EntryReader entries;
    private final Consumer<LogReader> onClose;
    /** Apart from the reader's own lock, so that the log's thread never waits while an entry is decoded. */
    private final Object signal = new Object();

    private boolean woken;
    private boolean closed;

    LogReader(EntryReader entries, Consumer<LogReader> onClose) {
        this.entries = entries;
        this.onClose = onClose;
    }

    /** The next entry; null if the time runs out first, or once this or the log is closed. */
    public @Nullable LogEntry next(Duration timeout) throws InterruptedException {
        long startNanos = System.nanoTime();
        long timeoutNanos = TimeUnit.NANOSECONDS.convert(timeout);
        LogEntry entry = poll();
        while (entry == null && !isClosed() && awaitWake(startNanos, timeoutNanos)) {
            entry = poll();
        }
        return entry;
    }

    public synchronized boolean isClosed() {
        return closed;
    }

    @Override
    public synchronized void close() {
        closed = true;
        onClose.accept(this);
        wake();
        entries.close();
    }

    void wake() {
        synchronized (signal) {
            woken = true;
            signal.notifyAll();
        }
    }

    private synchronized @Nullable LogEntry poll() {
        return closed ? null : entries.poll();
    }

    private boolean awaitWake(long startNanos, long timeoutNanos) throws InterruptedException {
        synchronized (signal) {
            while (!woken) {
                long left = timeoutNanos - (System.nanoTime() - startNanos);
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(signal, left);
            }
            woken = false;
            return true;
        }
    }
}
