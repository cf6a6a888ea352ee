package dev.freshet.records.log;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;
import java.io.IOException;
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
final class RecordWriter {
    static final int HEADER_BYTES = 8;
    static final int MARK = -1;
    static final int MAX_RECORD_BYTES = 64 << 20;
    static final int BUFFER_BYTES = 64 << 10;

    private final Disk.File file;
    private final ByteWriter buffer = new ByteWriter();
    private long written;

    RecordWriter(Disk.File file, long offset) {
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

    /** Appends the parts as one record. */
    void append(long number, byte[]... parts) throws IOException {
        CRC32C checksum = checksumOf(number);
        long length = 0;
        for (byte[] part : parts) {
            checksum.update(part);
            length += part.length;
        }
        if (length > MAX_RECORD_BYTES) {
            throw new IOException("a record of " + length + " bytes is over the limit of " + MAX_RECORD_BYTES);
        }
        buffer.writeInt((int) length).writeInt((int) checksum.getValue());
        for (byte[] part : parts) {
            if (buffer.size() + part.length <= BUFFER_BYTES) {
                buffer.write(part);
            } else {
                flush();
                write(part, part.length);
            }
        }
    }

    void flush() throws IOException {
        if (buffer.size() > 0) {
            write(buffer.array(), buffer.size());
            buffer.clear();
        }
    }

    void syncAndMark() throws IOException {
        flush();
        file.sync();
        buffer.writeInt(MARK).writeInt((int) checksumOf(written).getValue());
        flush();
    }

    private void write(byte[] bytes, int length) throws IOException {
        file.write(written, bytes, 0, length);
        written += length;
    }
}
