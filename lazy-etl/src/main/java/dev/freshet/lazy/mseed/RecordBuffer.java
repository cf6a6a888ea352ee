package dev.freshet.lazy.mseed;

import dev.freshet.lazy.format.DamagedFileException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.Checksum;

/** A file seen from the start of one record. Positions count from there, and must first be {@link #require}d. */
final class RecordBuffer implements Closeable {
    private static final int READ_BYTES = 64 << 10;

    /** Each thread reuses one buffer, because clearing a new one would cost as much as reading a small file. */
    private static final ThreadLocal<byte[]> SPARE = new ThreadLocal<>();

    private final FileChannel file;
    private final long size;
    private byte[] bytes;
    private long bufferOffset;
    private int buffered;
    private long offset;
    private int base;

    RecordBuffer(Path path) throws IOException {
        file = FileChannel.open(path);
        size = file.size();
        byte[] spare = SPARE.get();
        SPARE.remove();
        bytes = spare == null ? new byte[READ_BYTES] : spare;
    }

    void moveTo(long recordOffset) {
        offset = recordOffset;
    }

    long offset() {
        return offset;
    }

    long remaining() {
        return size - offset;
    }

    void require(int count) throws IOException {
        if (count > remaining()) {
            throw damage("the file ends inside a record, after " + remaining() + " of its bytes");
        }
        if (offset < bufferOffset || offset + count > bufferOffset + buffered) {
            fill(count);
        }
        base = (int) (offset - bufferOffset);
    }

    DamagedFileException damage(String reason) {
        return new DamagedFileException(offset, reason);
    }

    int int8(int at) {
        return bytes[base + at];
    }

    int uint8(int at) {
        return bytes[base + at] & 0xFF;
    }

    int uint16(int at, boolean bigEndian) {
        int first = bytes[base + at] & 0xFF;
        int second = bytes[base + at + 1] & 0xFF;
        return bigEndian ? first << 8 | second : second << 8 | first;
    }

    int int32(int at, boolean bigEndian) {
        int i = base + at;
        int big = bytes[i] << 24 | (bytes[i + 1] & 0xFF) << 16 | (bytes[i + 2] & 0xFF) << 8 | (bytes[i + 3] & 0xFF);
        return bigEndian ? big : Integer.reverseBytes(big);
    }

    long int64(int at, boolean bigEndian) {
        long big = (long) int32(at, true) << 32 | Integer.toUnsignedLong(int32(at + 4, true));
        return bigEndian ? big : Long.reverseBytes(big);
    }

    void addTo(Checksum checksum, int from, int to) {
        checksum.update(bytes, base + from, to - from);
    }

    byte[] copy(int from, int to) {
        return Arrays.copyOfRange(bytes, base + from, base + to);
    }

    boolean holds(int from, int to, byte[] expected) {
        return Arrays.equals(bytes, base + from, base + to, expected, 0, expected.length);
    }

    @Override
    public void close() throws IOException {
        if (file.isOpen() && bytes.length == READ_BYTES) {
            SPARE.set(bytes);
        }
        file.close();
    }

    private void fill(int count) throws IOException {
        if (count > bytes.length) {
            bytes = new byte[count];
        }
        ByteBuffer target = ByteBuffer.wrap(bytes, 0, (int) Math.min(bytes.length, remaining()));
        while (target.position() < count) {
            if (file.read(target, offset + target.position()) < 0) {
                throw damage("the file was cut short while it was read");
            }
        }
        bufferOffset = offset;
        buffered = target.position();
    }
}
