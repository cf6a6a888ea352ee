package dev.freshet.formats;

import dev.freshet.records.block.Changes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Hands out a file's changes in order, while other threads parse the chunks that come next. Rather than wait for
 * them, the calling thread parses too, so an executor of one thread keeps two cores busy.
 */
public final class ReadAhead {
    private final ChangeReader reader;
    private final Executor parsers;
    private final int maxChunks;
    private final Deque<FutureTask<Changes>> ahead = new ArrayDeque<>();

    /** Holds at most {@code maxChunks} chunks at a time. The caller still owns the reader and the executor. */
    public ReadAhead(ChangeReader reader, Executor parsers, int maxChunks) {
        if (maxChunks < 1) {
            throw new IllegalArgumentException("reading needs room for a chunk");
        }
        this.reader = reader;
        this.parsers = parsers;
        this.maxChunks = maxChunks;
    }

    /** What {@link ChangeReader#next} would return. */
    public @Nullable Changes next() throws InterruptedException {
        cutAhead();
        if (ahead.isEmpty()) {
            return null;
        }
        for (FutureTask<Changes> task : ahead) {
            if (ahead.getFirst().isDone()) {
                break;
            }
            // A task that another thread has begun ignores this.
            task.run();
        }
        try {
            return ahead.removeFirst().get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new IllegalStateException("parsing a chunk failed", e.getCause());
        }
    }

    private void cutAhead() {
        while (ahead.size() < maxChunks) {
            RecordChunk chunk = reader.nextChunk();
            if (chunk == null) {
                return;
            }
            FutureTask<Changes> task = new FutureTask<>(chunk::parse);
            ahead.addLast(task);
            parsers.execute(task);
        }
    }
}
