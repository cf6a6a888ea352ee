package dev.freshet.records.pack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable run of values of one type, held as {@link Type.Kind} describes.
 *
 * <p>A column is a view: a stretch of its storage, or of a selection from that. Rows are always numbered from 0 to
 * {@code size() - 1}, so readers never meet the selection, and a filter copies no value.
 */
public final class Column {
    private static final Storage ONE_NULL = new Storage(new long[1], new int[2], Storage.NO_BYTES, new long[] {1});

    private final Type type;
    private final int size;
    private final Storage storage;
    private final int @Nullable [] selection;
    /** Where row 0 is in the selection, or in storage if there is none. */
    private final int first;
    /** All ones, or zero in a column that repeats its first value. */
    private final int rowMask;

    Column(Type type, int size, Storage storage) {
        this(type, size, storage, null, 0, -1);
    }

    private Column(Type type, int size, Storage storage, int @Nullable [] selection, int first, int rowMask) {
        this.type = type;
        this.size = size;
        this.storage = storage;
        this.selection = selection;
        this.first = first;
        this.rowMask = rowMask;
    }

    /**
     * Takes over the arrays, unchecked. The caller vouches that the values lie in the type's domain.
     *
     * @param nulls a {@link Bits bitmap} of the NULL rows, whose values must be zero
     */
    public static Column ofLongs(Type type, long[] values, long @Nullable [] nulls) {
        return new Column(type, values.length, new Storage(values, Storage.NO_OFFSETS, Storage.NO_BYTES, nulls));
    }

    /** A column of NULLs, which takes no memory. */
    public static Column nulls(Type type, int size) {
        return new Column(type, size, ONE_NULL, null, 0, 0);
    }

    /** One value many times, in the memory of one. */
    public static Column constant(Type type, @Nullable Object value, int size) {
        ColumnBuilder one = new ColumnBuilder(type, 1);
        one.append(value);
        return one.build().repeatFirst(size);
    }

    /** The values of one or more columns of one type, in turn, in storage of their own. */
    public static Column concat(List<Column> columns) {
        return Concatenation.of(columns);
    }

    public Type type() {
        return type;
    }

    public int size() {
        return size;
    }

    public Storage storage() {
        return storage;
    }

    /** Whether every row is known to hold the same value. */
    public boolean isConstant() {
        return rowMask == 0;
    }

    /** Whether it holds JSON that this process checked as it was appended, and that so needs no second check. */
    public boolean isCheckedJson() {
        return storage.checkedJson;
    }

    public boolean mayHaveNulls() {
        return storage.nulls != null;
    }

    public boolean isNull(int row) {
        long[] nulls = storage.nulls;
        return nulls != null && Bits.get(nulls, slot(row));
    }

    /** The value of a fixed-width type; zero for NULL, and for a {@linkplain #isWide wide} decimal. */
    public long getLong(int row) {
        return storage.longs[slot(row)];
    }

    public boolean getBoolean(int row) {
        return getLong(row) != 0;
    }

    public double getDouble(int row) {
        return Double.longBitsToDouble(getLong(row));
    }

    /** Whether any row may be {@linkplain #isWide wide}. If not, {@link #getLong} serves for all of them. */
    public boolean mayHaveWideValues() {
        return storage.bytes.length > 0 && type.kind() == Type.Kind.DECIMAL;
    }

    /** Whether the row holds a decimal whose unscaled value does not fit a long. */
    public boolean isWide(int row) {
        return mayHaveWideValues() && end(row) > start(row);
    }

    public BigInteger getUnscaled(int row) {
        return isWide(row)
                ? new BigInteger(storage.bytes, start(row), end(row) - start(row))
                : BigInteger.valueOf(getLong(row));
    }

    /** The value of any exact number. */
    public BigDecimal getDecimal(int row) {
        return isWide(row)
                ? new BigDecimal(getUnscaled(row), type.scale())
                : BigDecimal.valueOf(getLong(row), type.scale());
    }

    /** The array in which each variable-width value lies from {@link #start} to {@link #end}. Never write to it. */
    public byte[] bytes() {
        return storage.bytes;
    }

    public int start(int row) {
        return storage.offsets[slot(row)];
    }

    public int end(int row) {
        return storage.offsets[slot(row) + 1];
    }

    public String getString(int row) {
        return new String(storage.bytes, start(row), end(row) - start(row), UTF_8);
    }

    /** The value as a Java object, for code that is not in a hurry. {@link ColumnBuilder#append} takes it back. */
    public @Nullable Object get(int row) {
        if (isNull(row)) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN -> getBoolean(row);
            case INT -> (int) getLong(row);
            case BIGINT -> getLong(row);
            case DECIMAL -> getDecimal(row);
            case DOUBLE -> getDouble(row);
            case VARCHAR, TEXT, JSON -> getString(row);
            case BYTES -> Arrays.copyOfRange(storage.bytes, start(row), end(row));
            case DATE -> LocalDate.ofEpochDay(getLong(row));
            case TIMESTAMP -> Times.timestamp(getLong(row));
            case INSTANT -> Times.instant(getLong(row));
        };
    }

    /** A view of the given rows, which may repeat and come in any order. It takes over the array. */
    public Column select(int[] rows) {
        return through(slots(rows));
    }

    /** A view that repeats the first value. */
    public Column repeatFirst(int times) {
        return new Column(type, times, storage, selection, first, 0);
    }

    /** The same storage under a type that holds these values in the same form, as text does a varchar's. */
    public Column as(Type wider) {
        return new Column(wider, size, storage, selection, first, rowMask);
    }

    Column slice(int from, int to) {
        return new Column(type, to - from, storage, selection, first + (from & rowMask), rowMask);
    }

    /** Copies each row's {@link #getLong}. */
    void copyLongs(long[] target, int at) {
        if (isDense()) {
            System.arraycopy(storage.longs, first, target, at, size);
            return;
        }
        for (int row = 0; row < size; row++) {
            target[at + row] = getLong(row);
        }
    }

    /** Copies the rows' bytes, with nothing between them. */
    void copyRuns(byte[] target, int from) {
        if (isDense()) {
            System.arraycopy(storage.bytes, start(0), target, from, start(size) - start(0));
            return;
        }
        for (int row = 0, at = from; row < size; at += end(row) - start(row), row++) {
            System.arraycopy(storage.bytes, start(row), target, at, end(row) - start(row));
        }
    }

    /** Whether each row lies in storage under its own number. */
    boolean isInPlace() {
        return isDense() && first == 0;
    }

    boolean selectsLike(Column other) {
        return selection == other.selection && first == other.first && rowMask == other.rowMask;
    }

    int[] slots(int[] rows) {
        if (isInPlace() || isConstant()) {
            return rows;
        }
        int[] slots = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            slots[i] = slot(rows[i]);
        }
        return slots;
    }

    Column through(int[] slots) {
        return isConstant() ? repeatFirst(slots.length) : new Column(type, slots.length, storage, slots, 0, -1);
    }

    private boolean isDense() {
        return selection == null && !isConstant();
    }

    private int slot(int row) {
        int index = first + (row & rowMask);
        return selection == null ? index : selection[index];
    }
}
