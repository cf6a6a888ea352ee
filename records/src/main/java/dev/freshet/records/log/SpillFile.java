package dev.freshet.records.log;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Holds the fragments of an unfinished transaction beside a log. It is never synced, and recovery deletes it. */
public final class SpillFile implements AutoCloseable {
    static final String SUFFIX = ".tmp";

    private final Disk disk;
    private final String name;
    private final Disk.File file;
    private final RecordWriter writer;
    private long count;

    /** Creates it, under a number that no other open one on this disk has. */
    public SpillFile(Disk disk, long number) {
        this.disk = disk;
        this.name = "transaction-" + number + SUFFIX;
        try {
            this.file = disk.create(name);
        } catch (IOException e) {
            throw SegmentLog.failure(disk, e);
        }
        this.writer = new RecordWriter(file, 0);
    }

    public long sizeInBytes() {
        return writer.size();
    }

    public void add(byte[] fragment) {
        add(ByteBuffer.wrap(fragment));
    }

    public void add(ByteBuffer fragment) {
        try {
            writer.append(++count, fragment);
        } catch (IOException e) {
            throw SegmentLog.failure(disk, e);
        }
    }

    public void forEach(Consumer<byte[]> action) {
        try {
            writer.flush();
            RecordScanner scanner = new RecordScanner(file, 0);
            for (long number = 1; number <= count; number++) {
                byte[] fragment = scanner.next(number, writer.size());
                if (fragment == null) {
                    throw new IOException(name + " does not hold what was just written to it");
                }
                action.accept(fragment);
            }
        } catch (IOException e) {
            throw SegmentLog.failure(disk, e);
        }
    }

    /** Deletes it. */
    @Override
    public void close() {
        try {
            file.close();
            disk.delete(name);
        } catch (IOException e) {
            throw SegmentLog.failure(disk, e);
        }
    }
}
