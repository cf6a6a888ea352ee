package dev.freshet.engine.expr;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.Type;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A column that is put together from branches, each of which settles some of the rows that are still open. */
final class Choice {
    private final Rows rows;
    private final int[] open;
    /** For each settled row, the column that holds its value, and its row there. */
    private final @Nullable Column[] sources;

    private final int[] places;
    private int openCount;

    Choice(Rows rows) {
        this.rows = rows;
        this.openCount = rows.size();
        this.open = new int[openCount];
        this.sources = new Column[openCount];
        this.places = new int[openCount];
        Arrays.setAll(open, row -> row);
    }

    boolean isOpen() {
        return openCount > 0;
    }

    Rows openRows() {
        return rows.select(open, openCount);
    }

    /** Evaluates a branch for those of the open rows, numbered from 0, that take it. */
    void settle(IntPredicate takes, Node branch) {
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
        Column values = branch.evaluate(rows.select(taken, takenCount));
        for (int i = 0; i < takenCount; i++) {
            sources[taken[i]] = values;
            places[taken[i]] = i;
        }
    }

    /** Takes a value for each open row, and leaves those open for which it is NULL. */
    void settleUnlessNull(Column values) {
        int stillOpen = 0;
        for (int i = 0; i < openCount; i++) {
            if (values.isNull(i)) {
                open[stillOpen++] = open[i];
            } else {
                sources[open[i]] = values;
                places[open[i]] = i;
            }
        }
        openCount = stillOpen;
    }

    /** The values, with NULL in the rows that are still open. */
    Column result(Type type) {
        ColumnBuilder result = new ColumnBuilder(type, places.length);
        for (int row = 0; row < places.length; row++) {
            Column source = sources[row];
            if (source == null) {
                result.appendNull();
            } else {
                PackTooLargeException.requireRoom(result);
                result.put(source, places[row]);
            }
        }
        return result.build();
    }
}
