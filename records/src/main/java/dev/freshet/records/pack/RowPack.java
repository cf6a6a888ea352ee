package dev.freshet.records.pack;

import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Immutable rows, held by column.
 *
 * <p>Each row has a sign: it is an addition, or a retraction that takes back exactly what an earlier row added. Each
 * also has a cause: the number, within its log entry, of the source's change that led to it. An update is a retraction
 * and then an addition with one cause.
 */
public final class RowPack {
    /** The cause of a row that no single change led to, such as a total. */
    public static final int NO_CAUSE = -1;

    private final Schema schema;
    private final List<Column> columns;
    private final int size;
    /** Null where all rows are additions. */
    private final boolean @Nullable [] retractions;
    /** Null where each row is its own cause. */
    private final int @Nullable [] causes;

    RowPack(Schema schema, List<Column> columns, int size, boolean @Nullable [] retractions, int @Nullable [] causes) {
        if (columns.size() != schema.size()) {
            throw new IllegalArgumentException(columns.size() + " columns do not fit " + schema);
        }
        for (Column column : columns) {
            if (column.size() != size) {
                throw new IllegalArgumentException("a column of " + column.size() + " rows in a pack of " + size);
            }
        }
        this.schema = schema;
        this.columns = List.copyOf(columns);
        this.size = size;
        this.retractions = retractions;
        this.causes = causes;
    }

    /** Additions that are each their own cause. */
    public static RowPack of(Schema schema, List<Column> columns, int size) {
        return new RowPack(schema, columns, size, null, null);
    }

    public static RowPack empty(Schema schema) {
        return of(
                schema,
                schema.fields().stream()
                        .map(field -> Column.nulls(field.type(), 0))
                        .toList(),
                0);
    }

    public Schema schema() {
        return schema;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public List<Column> columns() {
        return columns;
    }

    public Column column(int index) {
        return columns.get(index);
    }

    public Column column(String name) {
        return columns.get(schema.indexOf(name));
    }

    public Column[] columns(int[] indexes) {
        Column[] chosen = new Column[indexes.length];
        Arrays.setAll(chosen, i -> columns.get(indexes[i]));
        return chosen;
    }

    public boolean mayHaveRetractions() {
        return retractions != null;
    }

    public boolean isRetraction(int row) {
        return retractions != null && retractions[row];
    }

    /** +1 for an addition, -1 for a retraction. */
    public int sign(int row) {
        return isRetraction(row) ? -1 : 1;
    }

    public int cause(int row) {
        return causes == null ? row : causes[row];
    }

    /** The memory that the columns keep alive, whether or not other packs share it. */
    public long retainedBytes() {
        long bytes = 0;
        for (Column column : columns) {
            bytes += column.storage().sizeInBytes();
        }
        return bytes;
    }

    /** The same signs and causes over other columns. */
    public RowPack withColumns(Schema newSchema, List<Column> newColumns) {
        return new RowPack(newSchema, newColumns, size, retractions, causes);
    }

    /** The same rows, of which those marked are retractions. It takes over the array. */
    public RowPack withRetractions(boolean[] marks) {
        for (boolean mark : marks) {
            if (mark) {
                return new RowPack(schema, columns, size, marks, causes);
            }
        }
        return new RowPack(schema, columns, size, null, causes);
    }

    /** The same rows, caused by the changes numbered from {@code first} on. */
    public RowPack causedFrom(int first) {
        return new RowPack(schema, columns, size, retractions, counting(first, first + size));
    }

    /** The same rows with these causes. It takes over the array. */
    public RowPack withCauses(int[] given) {
        return new RowPack(schema, columns, size, retractions, given);
    }

    /** A view of the given rows, which may repeat and come in any order. It takes over the array. */
    public RowPack select(int[] rows) {
        List<Column> selected = new ArrayList<>(columns.size());
        Column previous = null;
        int[] slots = rows;
        for (Column column : columns) {
            if (!column.isConstant() && (previous == null || !column.selectsLike(previous))) {
                slots = column.slots(rows);
                previous = column;
            }
            selected.add(column.through(slots));
        }
        boolean[] signs = null;
        if (retractions != null) {
            signs = new boolean[rows.length];
            for (int i = 0; i < rows.length; i++) {
                signs[i] = retractions[rows[i]];
            }
        }
        int[] selectedCauses = rows;
        if (causes != null) {
            selectedCauses = new int[rows.length];
            Arrays.setAll(selectedCauses, i -> cause(rows[i]));
        }
        return new RowPack(schema, selected, rows.length, signs, selectedCauses);
    }

    /** A view of the rows from {@code from} up to {@code to}. */
    public RowPack slice(int from, int to) {
        Objects.checkFromToIndex(from, to, size);
        if (to - from == size) {
            return this;
        }
        List<Column> sliced = new ArrayList<>(columns.size());
        for (Column column : columns) {
            sliced.add(column.slice(from, to));
        }
        return new RowPack(
                schema,
                sliced,
                to - from,
                retractions == null ? null : Arrays.copyOfRange(retractions, from, to),
                causes == null ? counting(from, to) : Arrays.copyOfRange(causes, from, to));
    }

    /** One row as Java values. */
    public List<@Nullable Object> values(int row) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        columns.forEach(column -> values.add(column.get(row)));
        return Collections.unmodifiableList(values);
    }

    @Override
    public String toString() {
        return IntStream.range(0, size)
                .mapToObj(row -> (isRetraction(row) ? "-" : "+") + values(row))
                .toList()
                .toString();
    }

    /** Causes that count up. From zero they need no array. */
    private static int @Nullable [] counting(int from, int to) {
        if (from == 0) {
            return null;
        }
        int[] numbers = new int[to - from];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = from + i;
        }
        return numbers;
    }
}
