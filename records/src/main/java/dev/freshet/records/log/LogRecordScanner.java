package dev.freshet.records.log;

import static dev.freshet.records.log.LogRecordWriter.BUFFER_BYTES;
import static dev.freshet.records.log.LogRecordWriter.HEADER_BYTES;
import static dev.freshet.records.log.LogRecordWriter.MARK;
import static dev.freshet.records.log.LogRecordWriter.MAX_RECORD_BYTES;
import static dev.freshet.records.log.LogRecordWriter.checksumOf;

import dev.freshet.records.bytes.LittleEndian;
import java.io.IOException;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads what {@link LogRecordWriter} wrote. It never looks past the limit it is given, so the file may still grow. */
final class LogRecordScanner {
    private final Disk.File file;
    private final byte[] header = new byte[HEADER_BYTES];
    private final byte[] readAhead = new byte[BUFFER_BYTES];
    private long readAheadStart;
    private long readAheadEnd;
    private long offset;
    private long lastMark;

    LogRecordScanner(Disk.File file, long offset) {
        this.file = file;
        this.offset = offset;
        this.lastMark = offset;
    }

    /** Where the sound bytes read so far end. */
    long offset() {
        return offset;
    }

    /** Where the last mark that was passed begins. From there on, nothing is known to have been synced. */
    long lastMark() {
        return lastMark;
    }

    /** The record of that number, or null where the next bytes are not it. */
    byte @Nullable [] next(long number, long limit) throws IOException {
        while (isMarkAt(offset, limit)) {
            lastMark = offset;
            offset += HEADER_BYTES;
        }
        if (limit - offset < HEADER_BYTES) {
            return null;
        }
        int length = LittleEndian.getInt(header, 0);
        if (length < 0 || length > Math.min(MAX_RECORD_BYTES, limit - offset - HEADER_BYTES)) {
            return null;
        }
        byte[] record = new byte[length];
        read(offset + HEADER_BYTES, record, limit);
        CRC32C checksum = checksumOf(number);
        checksum.update(record);
        if (!headerHolds(checksum)) {
            return null;
        }
        offset += HEADER_BYTES + length;
        return record;
    }

    /** Whether the bytes at which the scan stopped had been synced. */
    boolean isMarkAhead(long limit) throws IOException {
        for (long at = offset; at < limit; at++) {
            if (isMarkAt(at, limit)) {
                return true;
            }
        }
        return false;
    }

    /** Leaves what it found there in {@link #header}. */
    private boolean isMarkAt(long at, long limit) throws IOException {
        if (limit - at < HEADER_BYTES) {
            return false;
        }
        read(at, header, limit);
        return LittleEndian.getInt(header, 0) == MARK && headerHolds(checksumOf(at));
    }

    private boolean headerHolds(CRC32C checksum) {
        return LittleEndian.getInt(header, Integer.BYTES) == (int) checksum.getValue();
    }

    private void read(long at, byte[] bytes, long limit) throws IOException {
        if (bytes.length > readAhead.length) {
            file.read(at, bytes, 0, bytes.length);
            return;
        }
        if (at < readAheadStart || at + bytes.length > readAheadEnd) {
            int count = (int) Math.min(readAhead.length, limit - at);
            file.read(at, readAhead, 0, count);
            readAheadStart = at;
            readAheadEnd = at + count;
        }
        System.arraycopy(readAhead, (int) (at - readAheadStart), bytes, 0, bytes.length);
    }
}
