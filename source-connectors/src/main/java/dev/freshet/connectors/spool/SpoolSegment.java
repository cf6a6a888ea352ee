package dev.freshet.connectors.spool;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.freshet.formats.RawRecords;
import dev.freshet.records.bytes.LittleEndian;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;

/** One file of a spool, seen through a window. It is read, not mapped: Java could not unmap it to free its room. */
final class SpoolSegment implements AutoCloseable {
    static final int FIRST_ENTRY = 2 * Long.BYTES;

    private static final long MAGIC = 0x4D47455348535246L;
    private static final int WINDOW_BYTES = 64 << 10;

    private final SpoolFolder spool;
    private final long number;
    private final FileChannel file;
    private byte[] window = new byte[WINDOW_BYTES + RawRecords.SLACK_BYTES];
    private int windowStart;
    private int windowEnd;

    private SpoolSegment(SpoolFolder spool, long number, FileChannel file) {
        this.spool = spool;
        this.number = number;
        this.file = file;
    }

    static SpoolSegment open(SpoolFolder spool, long number) throws IOException {
        SpoolSegment segment;
        try {
            segment = new SpoolSegment(spool, number, FileChannel.open(spool.segment(number), READ, WRITE));
        } catch (NoSuchFileException e) {
            throw spool.damaged("segment " + number + " is missing");
        }
        try {
            if (segment.word(0) != MAGIC) {
                throw segment.damagedAt(0);
            }
            return segment;
        } catch (IOException | RuntimeException e) {
            segment.close();
            throw e;
        }
    }

    long number() {
        return number;
    }

    /** The word as the window has it, which may be out of date. */
    long word(int offset) throws IOException {
        int at = load(offset, Long.BYTES);
        return LittleEndian.getLong(window, at);
    }

    SpoolEntry entry(int offset, int size) throws IOException {
        int at = load(offset, size);
        return new SpoolEntry(number, offset, window, at);
    }

    /** Has the next read go to the file. */
    void forget() {
        windowEnd = windowStart;
    }

    /** An offset before which every entry has been claimed, as the file has it now. */
    long claimedBefore() throws IOException {
        ByteBuffer hint = ByteBuffer.allocate(Long.BYTES);
        file.read(hint, Long.BYTES);
        return LittleEndian.getLong(hint.array(), 0) * Long.BYTES;
    }

    /** Takes an entry from its writer, unless that has committed it after all. */
    void abandon(int offset, long claimed) throws IOException {
        new MappedWords(file, offset, 1).swap(0, claimed, claimed | SpoolEntry.ABANDONED);
    }

    RuntimeException damagedAt(int offset) {
        return spool.damaged("segment " + number + " is damaged at byte " + offset + ", as a power cut may leave it");
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private int load(int offset, int size) throws IOException {
        if (offset < windowStart || offset + size > windowEnd) {
            int wanted = Math.max(size, WINDOW_BYTES);
            if (window.length != wanted + RawRecords.SLACK_BYTES) {
                window = new byte[wanted + RawRecords.SLACK_BYTES];
            }
            ByteBuffer into = ByteBuffer.wrap(window, 0, wanted);
            while (into.position() < size) {
                if (file.read(into, (long) offset + into.position()) < 0) {
                    throw damagedAt(offset);
                }
            }
            windowStart = offset;
            windowEnd = offset + into.position();
        }
        return offset - windowStart;
    }
}
