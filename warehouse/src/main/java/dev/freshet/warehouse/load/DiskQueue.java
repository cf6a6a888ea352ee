package dev.freshet.warehouse.load;

import dev.freshet.records.log.DiskBudget;
import dev.freshet.records.log.ScratchFile;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/** Chunks of bytes, first in and first out, in scratch files that are given back as they are read. */
final class DiskQueue implements AutoCloseable {
    private static final long FILE_BYTES = 128 << 20;

    private final Path scratch;
    private final Deque<ScratchFile> files = new ArrayDeque<>();
    /** Where the oldest chunk lies in the first file. */
    private long headOffset;

    private long bytes;

    DiskQueue(Path scratch) {
        this.scratch = scratch;
    }

    /** What is yet to be read. */
    long bytes() {
        return bytes;
    }

    /** If this throws, the queue holds the same chunks as before. */
    void add(byte[] chunk) {
        if (files.isEmpty() || files.getLast().sizeInBytes() >= FILE_BYTES) {
            files.add(ScratchFile.in(scratch, DiskBudget.BACKLOG));
        }
        files.getLast().append(chunk);
        bytes += chunk.length;
    }

    byte[] remove() {
        byte[] chunk = files.getFirst().read(headOffset);
        headOffset = ScratchFile.offsetAfter(headOffset, chunk);
        bytes -= chunk.length;
        if (headOffset == files.getFirst().sizeInBytes()) {
            headOffset = 0;
            files.removeFirst().close();
        }
        return chunk;
    }

    @Override
    public void close() {
        files.forEach(ScratchFile::close);
        files.clear();
        headOffset = 0;
        bytes = 0;
    }
}
