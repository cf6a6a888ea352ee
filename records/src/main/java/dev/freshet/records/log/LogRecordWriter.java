package dev.freshet.records.log;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * Appends checksummed records to a file, small ones in one write.
 *
 * <pre>
 * record = length (4), checksum (4), the bytes     CRC-32C of the record's number (8) and its bytes
 * mark   = -1 (4), checksum (4)                    CRC-32C of the mark's offset (8)
 * </pre>
 *
 * A mark is written after a sync, so it vouches that all before it was durable. That is how recovery tells a torn tail
 * from damage.
 */
final class LogRecordWriter {
    static final int HEADER_BYTES = 8;
    static final int MARK = -1;
    static final int MAX_RECORD_BYTES = 64 << 20;
    static final int BUFFER_BYTES = 64 << 10;

    private final Disk.File file;
    private final ByteWriter buffer = new ByteWriter();
    private long written;

    LogRecordWriter(Disk.File file, long offset) {
        this.file = file;
        this.written = offset;
    }

    /** A checksum that has taken in the number. */
    static CRC32C checksumOf(long number) {
        byte[] bytes = new byte[Long.BYTES];
        LittleEndian.putLong(bytes, 0, number);
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return checksum;
    }

    long size() {
        return written + buffer.size();
    }

    /** Appends the parts, which lie in arrays, as one record. */
    void append(long number, ByteBuffer... parts) throws IOException {
        CRC32C checksum = checksumOf(number);
        long length = 0;
        for (ByteBuffer part : parts) {
            checksum.update(part.duplicate());
            length += part.remaining();
        }
        if (length > MAX_RECORD_BYTES) {
            throw new IOException("a record of " + length + " bytes is over the limit of " + MAX_RECORD_BYTES);
        }
        buffer.writeInt((int) length).writeInt((int) checksum.getValue());
        for (ByteBuffer part : parts) {
            int from = part.arrayOffset() + part.position();
            int to = from + part.remaining();
            if (buffer.size() + part.remaining() <= BUFFER_BYTES) {
                buffer.write(part.array(), from, to);
            } else {
                flush();
                write(part.array(), from, to);
            }
        }
    }

    void flush() throws IOException {
        if (buffer.size() > 0) {
            write(buffer.array(), 0, buffer.size());
            buffer.clear();
        }
    }

    void syncAndMark() throws IOException {
        flush();
        file.sync();
        buffer.writeInt(MARK).writeInt((int) checksumOf(written).getValue());
        flush();
    }

    private void write(byte[] bytes, int from, int to) throws IOException {
        file.write(written, bytes, from, to);
        written += to - from;
    }
}
