package dev.freshet.records.pack;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.json.JsonNormalizer;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Collects the values of one column. An {@code append} of a value outside the type throws {@link BadValueException}
 * and adds nothing; a {@code put} is for values that are known to fit.
 */
public final class ColumnBuilder {
    private final Type type;
    private final boolean variableWidth;
    private final ByteWriter bytes = new ByteWriter(0);
    private long[] longs;
    /** Kept for variable-width types, and for a decimal from its first wide value on. */
    private int[] offsets;

    private long @Nullable [] nulls;
    /** A cleared bitmap that an earlier column used. */
    private long[] spareNulls = Storage.NO_LONGS;

    private int capacity;
    private int size;
    /** The bytes up to here are JSON that has been checked. */
    private int checkedJsonBytes;

    public ColumnBuilder(Type type, int expectedRows) {
        this.type = type;
        this.variableWidth = type.isVariableWidth();
        this.capacity = Math.max(1, expectedRows);
        this.longs = variableWidth ? Storage.NO_LONGS : new long[capacity];
        this.offsets = variableWidth ? new int[capacity + 1] : Storage.NO_OFFSETS;
    }

    public Type type() {
        return type;
    }

    public int size() {
        return size;
    }

    public long sizeInBytes() {
        return (long) size * (variableWidth ? Integer.BYTES : Long.BYTES) + bytes.size();
    }

    public boolean isNull(int row) {
        return nulls != null && Bits.get(nulls, row);
    }

    public void appendNull() {
        if (variableWidth) {
            endBytes();
        } else {
            putLong(0);
        }
        if (nulls == null) {
            nulls = spareNulls.length == Bits.words(capacity) ? spareNulls : Bits.allocate(capacity);
        }
        Bits.set(nulls, size - 1);
    }

    /** A fixed-width value in the form that {@link Type.Kind} describes. */
    public void appendLong(long value) {
        ValueDomain.check(type, value);
        putLong(value);
    }

    public void appendDouble(double value) {
        // Adding zero turns negative zero, which SQL takes for zero, into it.
        appendLong(Double.doubleToRawLongBits(value + 0.0));
    }

    /** A number, to a column of any exact type. */
    public void appendDecimal(BigDecimal value) {
        BigInteger unscaled = Decimals.unscaled(value, type);
        if (unscaled.bitLength() < Long.SIZE) {
            appendLong(unscaled.longValue());
        } else if (type.kind() == Type.Kind.DECIMAL) {
            byte[] wide = unscaled.toByteArray();
            putBytes(wide, 0, wide.length);
        } else {
            throw new BadValueException(value + " is too large for " + type);
        }
    }

    /** Bytes, or the UTF-8 of text or of JSON. JSON may be spelled in any way, and is given its stored form. */
    public void appendBytes(byte[] source, int from, int to) {
        if (type.kind() == Type.Kind.JSON) {
            appendJson(source, from, to, false);
        } else {
            ValueDomain.check(type, source, from, to);
            putBytes(source, from, to);
        }
    }

    /** A JSON value whose grammar a parser has checked already. See {@link JsonNormalizer#normalizeParsed}. */
    public void appendParsedJson(byte[] source, int from, int to) {
        appendJson(source, from, to, true);
    }

    /** JSON that the caller has found to be valid, within the limit of a row, and in its stored form. */
    public void putStoredJson(byte[] source, int from, int to) {
        int start = bytes.size();
        bytes.write(source, from, to);
        endJson(start);
    }

    /** Text, which allocates nothing while it is ASCII. */
    public void appendString(CharSequence text) {
        if (type.kind() == Type.Kind.JSON) {
            ByteWriter json = new ByteWriter(text.length());
            Utf8.write(text, json);
            appendBytes(json.array(), 0, json.size());
            return;
        }
        int start = bytes.size();
        try {
            Utf8.write(text, bytes);
            ValueDomain.check(type, bytes.array(), start, bytes.size());
        } catch (BadValueException e) {
            bytes.truncate(start);
            throw e;
        }
        endBytes();
    }

    /** A Java value: what {@link Column#get} gives for the type, or another that converts to it without loss. */
    public void append(@Nullable Object value) {
        JavaValues.append(value, this);
    }

    /** Copies a value from a column that holds it in the same form. */
    public void put(Column source, int row) {
        if (source.isNull(row)) {
            appendNull();
        } else if (variableWidth || source.isWide(row)) {
            putBytes(source.bytes(), source.start(row), source.end(row));
        } else {
            putLong(source.getLong(row));
        }
    }

    public void putLong(long value) {
        makeRoom();
        longs[size++] = value;
        if (offsets.length > 0) {
            offsets[size] = bytes.size();
        }
    }

    /** A variable-width value, or a decimal too wide for a long. */
    public void putBytes(byte[] source, int from, int to) {
        bytes.write(source, from, to);
        if (variableWidth) {
            endBytes();
            return;
        }
        if (offsets.length == 0) {
            offsets = new int[capacity + 1];
        }
        putLong(0);
    }

    /** Forgets the values from {@code newSize} on. */
    public void truncate(int newSize) {
        for (; size > newSize; size--) {
            if (nulls != null) {
                Bits.clear(nulls, size - 1);
            }
        }
        bytes.truncate(offsets.length == 0 ? 0 : offsets[size]);
        checkedJsonBytes = Math.min(checkedJsonBytes, bytes.size());
    }

    /** The values so far, in arrays of just their size. The builder starts again and keeps its buffers. */
    public Column build() {
        return finish(
                variableWidth ? Storage.NO_LONGS : Arrays.copyOf(longs, size),
                variableWidth || bytes.size() > 0 ? Arrays.copyOf(offsets, size + 1) : Storage.NO_OFFSETS,
                bytes.toByteArray());
    }

    /** As {@link #build}, but over the builder's own buffers: the column is spoiled by the next value given. */
    public Column lend() {
        return finish(longs, offsets, bytes.size() > 0 ? bytes.array() : Storage.NO_BYTES);
    }

    private void appendJson(byte[] source, int from, int to, boolean parsed) {
        int start = bytes.size();
        try {
            if (parsed) {
                JsonNormalizer.normalizeParsed(source, from, to, bytes);
            } else {
                JsonNormalizer.normalize(source, from, to, bytes);
            }
            ValueDomain.checkLength(bytes.size() - start);
        } catch (BadValueException e) {
            bytes.truncate(start);
            throw e;
        }
        endJson(start);
    }

    private void endJson(int start) {
        checkedJsonBytes = checkedJsonBytes == start ? bytes.size() : checkedJsonBytes;
        endBytes();
    }

    private Column finish(long[] numbers, int[] bounds, byte[] runs) {
        long[] ownNulls = nulls == null ? null : Arrays.copyOf(nulls, Bits.words(size));
        boolean checkedJson = checkedJsonBytes > 0 && checkedJsonBytes == bytes.size();
        Column column = new Column(type, size, new Storage(numbers, bounds, runs, ownNulls, checkedJson));
        if (nulls != null) {
            Arrays.fill(nulls, 0, Bits.words(size), 0);
            spareNulls = nulls;
            nulls = null;
        }
        size = 0;
        checkedJsonBytes = 0;
        bytes.clear();
        return column;
    }

    private void endBytes() {
        makeRoom();
        offsets[++size] = bytes.size();
    }

    private void makeRoom() {
        if (size == capacity) {
            grow();
        }
    }

    private void grow() {
        capacity *= 2;
        longs = variableWidth ? longs : Arrays.copyOf(longs, capacity);
        offsets = offsets.length == 0 ? offsets : Arrays.copyOf(offsets, capacity + 1);
        nulls = nulls == null ? null : Arrays.copyOf(nulls, Bits.words(capacity));
    }
}
