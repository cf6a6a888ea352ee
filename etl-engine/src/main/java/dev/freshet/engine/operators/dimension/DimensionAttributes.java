package dev.freshet.engine.operators.dimension;

import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The three ways in which a dimension's columns change. Its cells are the input's columns, then the previous values. */
final class DimensionAttributes {
    /** A cell that holds what another held before it last changed. */
    private record Previous(int cell, int of, boolean perVersion) {}

    private final List<String> key;
    private final List<String> versioned;
    private final List<String> repeated;
    private final int[] keyColumns;
    /** For each cell the input's column, or -1 where it starts as NULL. */
    private final int[] inputColumns;

    private final int[] history;
    private final int[] overwritten;
    private final List<Previous> previous = new ArrayList<>();
    private final ByteWriter scratch = new ByteWriter();

    DimensionAttributes(
            Input input, Optional<String> time, List<String> history, List<String> previous, OperatorContext context) {
        List<String> columns = input.shape().visible();
        Predicate<String> perVersion = name -> history.contains(name) || time.equals(Optional.of(name));
        Predicate<String> stored = name -> context.isWanted(name) || history.contains(name) || previous.contains(name);
        for (String name : previous) {
            this.previous.add(
                    new Previous(columns.size() + this.previous.size(), columns.indexOf(name), perVersion.test(name)));
        }
        List<String> cells = Stream.concat(columns.stream(), previous.stream()).toList();
        this.key = input.shape().key().orElseThrow();
        this.versioned = history;
        this.repeated = columns.stream()
                .filter(name -> key.contains(name) || (stored.test(name) && !time.equals(Optional.of(name))))
                .toList();
        this.keyColumns = input.schema().indexesOf(key);
        this.inputColumns = IntStream.range(0, cells.size())
                .map(i -> i < columns.size() && stored.test(cells.get(i))
                        ? input.schema().indexOf(cells.get(i))
                        : -1)
                .toArray();
        this.history = history.stream().mapToInt(columns::indexOf).toArray();
        this.overwritten = IntStream.range(0, cells.size())
                .filter(i -> !perVersion.test(cells.get(i)))
                .toArray();
    }

    List<String> key() {
        return key;
    }

    /** The columns of type 2. */
    List<String> versioned() {
        return versioned;
    }

    /** The stored columns in which the current version always has the latest row's values. */
    List<String> repeated() {
        return repeated;
    }

    Column[] keys(RowPack rows) {
        return rows.columns(keyColumns);
    }

    VersionCells read(RowPack rows, int row) {
        byte[][] values = new byte[inputColumns.length][];
        for (int i = 0; i < values.length; i++) {
            values[i] = inputColumns[i] < 0
                    ? VersionCells.NULL
                    : RowCodec.write(rows.column(inputColumns[i]), row, scratch.clear())
                            .toByteArray();
        }
        return new VersionCells(values);
    }

    /** Whether the rows differ in a column of type 2, which opens a new version. */
    boolean differInHistory(VersionCells one, VersionCells other) {
        return one.differ(other, history);
    }

    /** Type 1: an older version's cells, brought up to date. */
    VersionCells overwrite(VersionCells older, VersionCells newest) {
        return older.taking(newest, overwritten);
    }

    boolean overwrites(VersionCells older, VersionCells newest) {
        return older.differ(newest, overwritten);
    }

    /**
     * Type 3: arriving cells with their previous values.
     *
     * @param latest the member's latest version, which overwritten columns follow
     * @param predecessor the version before the one that these cells are for, which the others follow
     */
    VersionCells withPrevious(VersionCells arriving, VersionCells latest, @Nullable VersionCells predecessor) {
        VersionCells cells = arriving;
        for (Previous column : previous) {
            VersionCells before = column.perVersion() ? predecessor : latest;
            if (before != null) {
                boolean unchanged = Arrays.equals(before.get(column.of()), arriving.get(column.of()));
                cells = cells.with(column.cell(), before.get(unchanged ? column.cell() : column.of()));
            }
        }
        return cells;
    }
}
