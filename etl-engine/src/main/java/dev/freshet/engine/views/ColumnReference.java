package dev.freshet.engine.views;

import static dev.freshet.engine.views.QueryToken.at;

import java.util.List;
import java.util.Optional;

/**
 * An expression that is just a column, or just the date of one. Names are in lower case.
 *
 * @param table what the column is qualified by, or empty
 */
record ColumnReference(String table, String column, boolean byDay) {
    static Optional<ColumnReference> of(List<QueryToken> run) {
        int size = run.size();
        if (size == 1 && run.get(0).isName()) {
            return Optional.of(new ColumnReference("", run.get(0).folded(), false));
        } else if (size == 3 && run.get(1).isSymbol(".") && run.get(2).isName()) {
            return Optional.of(
                    new ColumnReference(run.get(0).folded(), run.get(2).folded(), false));
        } else if (at(run, size - 2).isSymbol("::") && at(run, size - 1).is("date")) {
            return dayOf(run.subList(0, size - 2));
        }
        List<QueryToken> arguments = size == 2 ? run.get(1).inside() : List.of();
        int count = arguments.size();
        if (at(run, 0).is("cast")
                && at(arguments, count - 2).is("as")
                && at(arguments, count - 1).is("date")) {
            return dayOf(arguments.subList(0, count - 2));
        }
        return at(run, 0).is("date") && count > 0 ? dayOf(arguments) : Optional.empty();
    }

    /** Whether equal values of this make equal values of the other. */
    boolean decides(ColumnReference other) {
        return column.equals(other.column)
                && (!byDay || other.byDay)
                && (table.isEmpty() || other.table.isEmpty() || table.equals(other.table));
    }

    private static Optional<ColumnReference> dayOf(List<QueryToken> run) {
        return of(run).map(time -> new ColumnReference(time.table, time.column, true));
    }
}
