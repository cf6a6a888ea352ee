package dev.freshet.engine.expr.vector;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Values that are put together from branches, each of which settles some of the rows that are still open.
 *
 * @param <V> a column, or fractions
 */
public final class BranchResults<V> {
    private static final int OPEN = -1;

    private final RowSelection rows;
    private final int[] open;
    /** For each settled row, the branch that holds its value, and its row there. */
    private final int[] sources;

    private final int[] places;
    private final List<V> branches = new ArrayList<>();
    private int openCount;

    public BranchResults(RowSelection rows) {
        this.rows = rows;
        this.openCount = rows.size();
        this.open = new int[openCount];
        this.sources = new int[openCount];
        this.places = new int[openCount];
        Arrays.fill(sources, OPEN);
        Arrays.setAll(open, row -> row);
    }

    public boolean isOpen() {
        return openCount > 0;
    }

    public RowSelection openRows() {
        return rows.select(open, openCount);
    }

    /** Evaluates a branch for those of the open rows, numbered from 0, that take it. */
    public void settle(IntPredicate takes, Function<RowSelection, V> branch) {
        int[] taken = new int[openCount];
        int takenCount = 0;
        int stillOpen = 0;
        for (int i = 0; i < openCount; i++) {
            if (takes.test(i)) {
                taken[takenCount++] = open[i];
            } else {
                open[stillOpen++] = open[i];
            }
        }
        openCount = stillOpen;
        branches.add(branch.apply(rows.select(taken, takenCount)));
        for (int i = 0; i < takenCount; i++) {
            sources[taken[i]] = branches.size() - 1;
            places[taken[i]] = i;
        }
    }

    /** Takes a value for each open row, and leaves those open for which it is NULL. */
    public void settleUnlessNull(V values, IntPredicate isNull) {
        branches.add(values);
        int stillOpen = 0;
        for (int i = 0; i < openCount; i++) {
            if (isNull.test(i)) {
                open[stillOpen++] = open[i];
            } else {
                sources[open[i]] = branches.size() - 1;
                places[open[i]] = i;
            }
        }
        openCount = stillOpen;
    }

    int size() {
        return places.length;
    }

    List<V> branches() {
        return branches;
    }

    /** The values of the branch that settled a row, or null if the row is still open. */
    @Nullable
    V branch(int row) {
        return sources[row] == OPEN ? null : branches.get(sources[row]);
    }

    /** Where a settled row's value is in its branch. */
    int place(int row) {
        return places[row];
    }

    /** The values, with NULL in the rows that are still open. */
    public static Column column(BranchResults<Column> choice, Type type) {
        ColumnBuilder result = new ColumnBuilder(type, choice.size());
        for (int row = 0; row < choice.size(); row++) {
            Column source = choice.branch(row);
            if (source == null) {
                result.appendNull();
            } else {
                PackTooLargeException.requireRoom(result);
                result.put(source, choice.place(row));
            }
        }
        return result.build();
    }
}
