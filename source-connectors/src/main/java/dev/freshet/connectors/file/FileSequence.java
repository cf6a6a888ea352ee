package dev.freshet.connectors.file;

import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.ReadAhead;
import dev.freshet.records.block.Changes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The changes of several files, one file after another, parsed on all cores. Nothing is remembered of them. */
public final class FileSequence implements AutoCloseable {
    /** Cutting chunks is sequential, and keeps no more than these busy. */
    private static final int MOST_THREADS = 6;
    /** A chunk's text and its rows take up to about a quarter of this. */
    private static final long HEAP_BYTES_FOR_A_CHUNK = 16 << 20;

    private record Reading(ChangeReader reader, ReadAhead changes) {}

    private final Deque<SourceFile> unread = new ArrayDeque<>();
    private final Consumer<String> notices;
    private final ExecutorService parsers;
    private final int chunksAhead;
    private long totalBytes;
    private long finishedBytes;
    private @Nullable Reading reading;

    /** Throws at once for a file that is missing or has no usable header. One that is named twice is read once. */
    public FileSequence(List<SourceFile> files, Consumer<String> notices) {
        Set<String> seen = new HashSet<>();
        for (SourceFile file : files) {
            CheckedFile checked = CheckedFile.ofStart(file);
            if (seen.add(checked.sender())) {
                unread.add(file);
                totalBytes += checked.bytes();
            } else {
                notices.accept(file.path() + ": named twice, and read once");
            }
        }
        int threads = Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors());
        this.notices = notices;
        this.chunksAhead =
                (int) Math.max(2, Math.min(4L * threads, Runtime.getRuntime().maxMemory() / HEAP_BYTES_FOR_A_CHUNK));
        // The thread that asks parses too.
        this.parsers = Executors.newFixedThreadPool(Math.max(1, threads - 1));
    }

    /** The next changes, which may be none; null at the end. One thread at a time may ask. */
    public @Nullable Changes next() {
        while (reading != null || !unread.isEmpty()) {
            if (reading == null) {
                reading = open(unread.remove());
            }
            Changes changes = nextOf(reading);
            if (changes != null) {
                return changes;
            }
            finishedBytes += reading.reader().fileBytesRead();
            reading.reader().close();
            reading = null;
        }
        return null;
    }

    /** For the thread that calls {@link #next}. */
    public long percentRead() {
        return 100
                * (finishedBytes + (reading == null ? 0 : reading.reader().fileBytesRead()))
                / Math.max(1, totalBytes);
    }

    @Override
    public void close() {
        parsers.shutdownNow();
        if (reading != null) {
            reading.reader().close();
        }
    }

    private Reading open(SourceFile file) {
        ChangeReader reader = ChangeReader.open(file.path(), file.settings());
        reader.notices().forEach(notices);
        return new Reading(reader, new ReadAhead(reader, parsers, chunksAhead));
    }

    private static @Nullable Changes nextOf(Reading file) {
        try {
            return file.changes().next();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("reading was interrupted");
        }
    }
}
