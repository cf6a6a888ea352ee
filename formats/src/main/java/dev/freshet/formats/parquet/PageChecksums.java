package dev.freshet.formats.parquet;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32;

/**
 * Verifies the checksums that writers such as Spark give each page. DuckDB ignores them, and so may read a damaged page
 * as other values. A page's header is in Thrift's compact protocol, of which this reads just enough.
 */
final class PageChecksums {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int DEEPEST_STRUCT = 8;

    // The fields of a page's header.
    private static final int COMPRESSED_SIZE = 3;
    private static final int CHECKSUM = 4;

    // The protocol's types.
    private static final int STOP = 0;
    private static final int TRUE = 1;
    private static final int FALSE = 2;
    private static final int I16 = 4;
    private static final int I32 = 5;
    private static final int I64 = 6;
    private static final int BINARY = 8;
    private static final int STRUCT = 12;

    private final FileChannel file;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private InputStream in = InputStream.nullInputStream();
    /** The bytes of the column chunk that have not been read. */
    private long left;

    private long pageBytes;
    private boolean hasChecksum;
    private int checksum;

    PageChecksums(FileChannel file) {
        this.file = file;
    }

    /** Whether a column chunk's pages match their checksums. From a page that has none on, DuckDB alone judges. */
    boolean areIntact(long start, long length) throws IOException {
        in = new BufferedInputStream(Channels.newInputStream(file.position(start)));
        for (left = length; left > 0; ) {
            hasChecksum = false;
            if (!readStruct(0) || !hasChecksum) {
                return true;
            } else if (checksumOfPage() != checksum) {
                return false;
            }
        }
        return true;
    }

    /** False if it meets a type that no page header is known to have. */
    private boolean readStruct(int depth) throws IOException {
        long field = 0;
        for (int header = readByte(); header != STOP; header = readByte()) {
            field = header >>> 4 == 0 ? readSigned() : field + (header >>> 4);
            switch (header & 0x0F) {
                case TRUE, FALSE -> {}
                case I16, I32, I64 -> note(depth == 0 ? field : 0, readSigned());
                case BINARY -> skip(readUnsigned());
                case STRUCT -> {
                    if (depth == DEEPEST_STRUCT || !readStruct(depth + 1)) {
                        return false;
                    }
                }
                default -> {
                    return false;
                }
            }
        }
        return true;
    }

    private void note(long field, long value) {
        if (field == COMPRESSED_SIZE) {
            pageBytes = value;
        } else if (field == CHECKSUM) {
            hasChecksum = true;
            checksum = (int) value;
        }
    }

    private int checksumOfPage() throws IOException {
        CRC32 crc = new CRC32();
        for (long rest = pageBytes; rest > 0; ) {
            int count = in.read(buffer, 0, (int) Math.min(rest, buffer.length));
            if (count < 0) {
                throw new EOFException();
            }
            crc.update(buffer, 0, count);
            rest -= count;
            left -= count;
        }
        return (int) crc.getValue();
    }

    private void skip(long bytes) throws IOException {
        in.skipNBytes(bytes);
        left -= Math.max(0, bytes);
    }

    private long readSigned() throws IOException {
        long zigzag = readUnsigned();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    private long readUnsigned() throws IOException {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            int next = readByte();
            value |= (next & 0x7FL) << shift;
            if (next < 0x80) {
                return value;
            }
        }
    }

    private int readByte() throws IOException {
        int next = in.read();
        if (next < 0) {
            throw new EOFException();
        }
        left--;
        return next;
    }
}
