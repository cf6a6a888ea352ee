package dev.freshet.adsa.runtime;

import dev.freshet.adsa.log.LogReader;
import dev.freshet.engine.flow.FlowInlet;
import dev.freshet.records.block.LogEntry;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** Reads the log one entry ahead of the flow, so that no worker ever waits for the log's disk. */
final class LogInlet implements FlowInlet {
    private final LogReader reader;
    private final BlockingQueue<LogEntry> next = new ArrayBlockingQueue<>(1);

    LogInlet(LogReader reader) {
        this.reader = reader;
    }

    @Override
    public @Nullable LogEntry poll() {
        return next.poll();
    }

    /** Runs until the log closes or the thread is interrupted. */
    void pump(Runnable arrived) throws InterruptedException {
        try (reader) {
            while (!reader.isClosed()) {
                LogEntry entry = reader.next(Duration.ofDays(1));
                if (entry != null) {
                    next.put(entry);
                    arrived.run();
                }
            }
        }
    }
}
