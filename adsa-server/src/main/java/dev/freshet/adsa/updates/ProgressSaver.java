package dev.freshet.adsa.updates;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Saves the live sources' progress. Each save syncs a file, so it is done seldom while progress moves, and promptly
 * only when a source is read for the first time or comes to a stand, which is when a restart needs the exact moment.
 */
final class ProgressSaver implements AutoCloseable {
    private static final long SAVING_PERIOD_NANOS = Duration.ofSeconds(10).toNanos();

    private record Condition(long sourcesLoadedOnce, long stalledSources) {}

    private final SchedulerState shared;
    private final ProgressFile file;
    private @Nullable Condition savedCondition;
    private long savedNanos;
    private boolean closed;

    ProgressSaver(SchedulerState shared, ProgressFile file) {
        this.shared = shared;
        this.file = file;
    }

    /** To be called about once a second. */
    synchronized void saveIfDue() {
        List<ProgressFile.Entry> entries = entries();
        Condition condition = new Condition(
                entries.stream()
                        .filter(entry -> entry.loadedMicros().isPresent())
                        .count(),
                shared.sources.status().stream()
                        .filter(source -> !source.stall().isEmpty())
                        .count());
        long nowNanos = shared.timeline.nowNanos();
        if (!condition.equals(savedCondition) || nowNanos - savedNanos >= SAVING_PERIOD_NANOS) {
            save(entries);
            savedCondition = condition;
            savedNanos = nowNanos;
        }
    }

    @Override
    public synchronized void close() {
        save(entries());
        closed = true;
    }

    private List<ProgressFile.Entry> entries() {
        synchronized (shared) {
            return shared.progressEntries();
        }
    }

    private void save(List<ProgressFile.Entry> entries) {
        if (!closed && !entries.isEmpty()) {
            file.write(entries);
        }
    }
}
