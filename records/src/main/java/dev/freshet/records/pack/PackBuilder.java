package dev.freshet.records.pack;

import dev.freshet.records.type.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects a pack a row at a time: give each column one value, then end the row or abandon it. */
public final class PackBuilder {
    private final Schema schema;
    private final ColumnBuilder[] columns;
    private boolean[] retractions;
    private int[] causes;
    private boolean anyRetraction;
    private boolean anyOtherCause;
    private int size;

    public PackBuilder(Schema schema) {
        this(schema, 16);
    }

    public PackBuilder(Schema schema, int expectedRows) {
        this.schema = schema;
        this.columns = new ColumnBuilder[schema.size()];
        Arrays.setAll(columns, i -> new ColumnBuilder(schema.field(i).type(), expectedRows));
        this.retractions = new boolean[Math.max(1, expectedRows)];
        this.causes = new int[retractions.length];
    }

    public Schema schema() {
        return schema;
    }

    public ColumnBuilder column(int index) {
        return columns[index];
    }

    public int size() {
        return size;
    }

    public long sizeInBytes() {
        long bytes = 0;
        for (ColumnBuilder column : columns) {
            bytes += column.sizeInBytes();
        }
        return bytes;
    }

    /** Ends an addition that is its own cause. */
    public void endRow() {
        endRow(false, size);
    }

    public void endRow(boolean retraction, int cause) {
        if (size == causes.length) {
            retractions = Arrays.copyOf(retractions, size * 2);
            causes = Arrays.copyOf(causes, size * 2);
        }
        anyRetraction |= retraction;
        anyOtherCause |= cause != size;
        retractions[size] = retraction;
        causes[size++] = cause;
    }

    /** Forgets the values given since the last row ended. */
    public void abandonRow() {
        truncate(size);
    }

    /** Forgets the rows from {@code newSize} on. */
    public void truncate(int newSize) {
        size = newSize;
        for (ColumnBuilder column : columns) {
            column.truncate(newSize);
        }
    }

    /** Gives the columns from {@code firstColumn} on the values of another pack's row, and leaves the row open. */
    public void putValues(int firstColumn, RowPack source, int row) {
        for (int i = 0; i < source.schema().size(); i++) {
            columns[firstColumn + i].put(source.column(i), row);
        }
    }

    /** Copies a whole row, with its sign and cause, from a pack of the same schema. */
    public void putRow(RowPack source, int row) {
        putValues(0, source, row);
        endRow(source.isRetraction(row), source.cause(row));
    }

    /** Adds a row of Java values. */
    public PackBuilder add(@Nullable Object... values) {
        return appendRow(false, values);
    }

    /** Takes back a row of Java values. */
    public PackBuilder retract(@Nullable Object... values) {
        return appendRow(true, values);
    }

    /** The rows so far. The builder starts again and keeps its buffers. */
    public RowPack build() {
        return finish(ColumnBuilder::build);
    }

    /** As {@link #build}, but over the builder's own buffers: the pack is spoiled by the next value given. */
    public RowPack lend() {
        return finish(ColumnBuilder::lend);
    }

    private RowPack finish(Function<ColumnBuilder, Column> ending) {
        Column[] built = new Column[columns.length];
        Arrays.setAll(built, i -> ending.apply(columns[i]));
        RowPack pack = new RowPack(
                schema,
                List.of(built),
                size,
                anyRetraction ? Arrays.copyOf(retractions, size) : null,
                anyOtherCause ? Arrays.copyOf(causes, size) : null);
        size = 0;
        anyRetraction = false;
        anyOtherCause = false;
        return pack;
    }

    private PackBuilder appendRow(boolean retraction, @Nullable Object[] values) {
        if (values.length != columns.length) {
            throw new IllegalArgumentException(values.length + " values do not fit " + schema);
        }
        try {
            for (int i = 0; i < columns.length; i++) {
                columns[i].append(values[i]);
            }
        } catch (RuntimeException e) {
            abandonRow();
            throw e;
        }
        endRow(retraction, size);
        return this;
    }
}
