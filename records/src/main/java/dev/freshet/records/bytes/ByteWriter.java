package dev.freshet.records.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** A growing, reusable byte array. Fixed-width numbers are little-endian. */
public final class ByteWriter {
    private byte[] bytes;
    private int size;

    public ByteWriter() {
        this(64);
    }

    public ByteWriter(int expectedBytes) {
        bytes = new byte[expectedBytes];
    }

    public int size() {
        return size;
    }

    /** The backing array, valid up to {@link #size()} and until the next write. */
    public byte[] array() {
        return bytes;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    public ByteWriter clear() {
        size = 0;
        return this;
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    /** Adds {@code count} bytes for the caller to fill, and returns where in {@link #array()} they start. */
    public int reserve(int count) {
        int start = size;
        if (count > bytes.length - start) {
            grow(count);
        }
        size = start + count;
        return start;
    }

    public ByteWriter writeByte(int value) {
        int at = reserve(1);
        bytes[at] = (byte) value;
        return this;
    }

    public ByteWriter writeBoolean(boolean value) {
        return writeByte(value ? 1 : 0);
    }

    public ByteWriter writeInt(int value) {
        int at = reserve(Integer.BYTES);
        LittleEndian.putInt(bytes, at, value);
        return this;
    }

    public ByteWriter writeLong(long value) {
        int at = reserve(Long.BYTES);
        LittleEndian.putLong(bytes, at, value);
        return this;
    }

    /** Big-endian with the sign bit flipped, so that bytes sort as the numbers do. */
    public ByteWriter writeOrderedLong(long value) {
        return writeLong(Long.reverseBytes(value ^ Long.MIN_VALUE));
    }

    /** Seven bits a byte, least significant first. */
    public ByteWriter writeUnsigned(long value) {
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            writeByte((int) rest | 0x80);
            rest >>>= 7;
        }
        return writeByte((int) rest);
    }

    /** Zigzag, so that small numbers of either sign are short. */
    public ByteWriter writeSigned(long value) {
        return writeUnsigned((value << 1) ^ (value >> 63));
    }

    public ByteWriter write(byte[] source) {
        return write(source, 0, source.length);
    }

    public ByteWriter write(byte[] source, int from, int to) {
        int at = reserve(to - from);
        System.arraycopy(source, from, bytes, at, to - from);
        return this;
    }

    /** The text as UTF-8, with no length before it. */
    public ByteWriter write(String text) {
        return write(text.getBytes(UTF_8));
    }

    /** The bytes after their length. */
    public ByteWriter writeSized(byte[] source) {
        return writeUnsigned(source.length).write(source);
    }

    /** The text as UTF-8 after its length. */
    public ByteWriter writeString(String text) {
        return writeSized(text.getBytes(UTF_8));
    }

    /** Writes the count, and then each item. */
    public <T> ByteWriter writeList(List<T> items, BiConsumer<ByteWriter, T> writer) {
        writeUnsigned(items.size());
        items.forEach(item -> writer.accept(this, item));
        return this;
    }

    /** The content read as UTF-8. */
    @Override
    public String toString() {
        return new String(bytes, 0, size, UTF_8);
    }

    private void grow(int count) {
        bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, count), bytes.length + (bytes.length >> 1)));
    }
}
