package dev.freshet.warehouse.load;

import dev.freshet.records.log.SegmentLog;
import dev.freshet.warehouse.WarehouseException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;

/** Runs of bytes, first in and first out, in scratch files that are given back as they are read. */
final class DiskQueue implements AutoCloseable {
    private static final long FILE_BYTES = 128 << 20;

    /** More than the log leaves, so that a queue never takes the room that checkpoints and commits need. */
    private static final long RESERVE_BYTES = 2 * SegmentLog.DISK_RESERVE_BYTES;

    private static final class File {
        final Spool spool;
        long bytes;
        int written;
        int read;

        File(Path scratch) {
            spool = new Spool(scratch, new Semaphore(0));
        }
    }

    private final Path scratch;
    private final Deque<File> files = new ArrayDeque<>();
    private long bytes;

    DiskQueue(Path scratch) {
        this.scratch = scratch;
    }

    /** What is yet to be read. */
    long bytes() {
        return bytes;
    }

    /** If this throws, the queue is as it was. */
    void add(byte[] run) {
        if (Files.exists(scratch) && scratch.toFile().getUsableSpace() < RESERVE_BYTES + run.length) {
            throw new WarehouseException(WarehouseException.Kind.OUTAGE, scratch + ": the disk is nearly full");
        }
        if (files.isEmpty() || files.getLast().bytes >= FILE_BYTES) {
            files.add(new File(scratch));
        }
        File last = files.getLast();
        last.written = last.spool.add(run) + 1;
        last.bytes += run.length;
        bytes += run.length;
    }

    byte[] remove() {
        File first = files.getFirst();
        byte[] run = first.spool.get(first.read++);
        bytes -= run.length;
        if (first.read == first.written) {
            files.removeFirst().spool.close();
        }
        return run;
    }

    @Override
    public void close() {
        files.forEach(file -> file.spool.close());
        files.clear();
        bytes = 0;
    }
}
