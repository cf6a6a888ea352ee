package dev.freshet.records.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Reads what {@link ByteWriter} wrote. It trusts no length, and throws {@link DamagedBytesException} past the end. */
public final class ByteReader {
    private final byte[] bytes;
    private final int end;
    private int position;

    public ByteReader(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public ByteReader(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.position = from;
        this.end = to;
    }

    public byte[] array() {
        return bytes;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    /** Passes over {@code count} bytes, and returns where in {@link #array()} they start. */
    public int skip(long count) {
        if (count < 0 || count > remaining()) {
            throw new DamagedBytesException(
                    "the data ends early: " + count + " bytes wanted, " + remaining() + " left");
        }
        int start = position;
        position += (int) count;
        return start;
    }

    /** The next byte, from 0 to 255. */
    public int readByte() {
        return bytes[skip(1)] & 0xFF;
    }

    public boolean readBoolean() {
        return readByte() != 0;
    }

    public int readInt() {
        return LittleEndian.getInt(bytes, skip(Integer.BYTES));
    }

    public long readLong() {
        return LittleEndian.getLong(bytes, skip(Long.BYTES));
    }

    public long readOrderedLong() {
        return Long.reverseBytes(readLong()) ^ Long.MIN_VALUE;
    }

    public long readUnsigned() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = readByte();
            value |= (long) (next & 0x7F) << shift;
            // The tenth byte has room for one bit.
            if (next < (shift == Long.SIZE - 1 ? 2 : 0x80)) {
                return value;
            }
        }
        throw new DamagedBytesException("a number runs past 64 bits");
    }

    public long readSigned() {
        long zigzag = readUnsigned();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** An unsigned number of {@code what} that may not pass {@code limit}. */
    public int readCount(int limit, String what) {
        long count = readUnsigned();
        if (count < 0 || count > limit) {
            throw new DamagedBytesException(
                    Long.toUnsignedString(count) + " " + what + " are over the limit of " + limit);
        }
        return (int) count;
    }

    public byte[] readSized() {
        int start = skip(readUnsigned());
        return Arrays.copyOfRange(bytes, start, position);
    }

    public String readString() {
        int start = skip(readUnsigned());
        return new String(bytes, start, position - start, UTF_8);
    }

    /** Reads what {@link ByteWriter#writeList} wrote. Each item takes at least one byte. */
    public <T> List<T> readList(Function<ByteReader, T> reader) {
        List<T> items = new ArrayList<>();
        for (int left = readCount(remaining(), "items"); left > 0; left--) {
            items.add(reader.apply(this));
        }
        return items;
    }

    /** Reads a format's version byte, and refuses one that this release does not know. */
    public int readVersion(int newest, String format) {
        int version = readByte();
        if (version > newest) {
            throw new DamagedBytesException(format + " has format version " + version
                    + ", and this Freshet reads up to " + newest + "; upgrade Freshet");
        } else if (version == 0) {
            throw new DamagedBytesException(format + " has no format version");
        }
        return version;
    }

    public void expectEnd() {
        if (remaining() > 0) {
            throw new DamagedBytesException(remaining() + " bytes follow the end of the data");
        }
    }
}
