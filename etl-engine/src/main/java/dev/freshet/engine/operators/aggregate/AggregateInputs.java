package dev.freshet.engine.operators.aggregate;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import java.util.List;

/** What an aggregation needs of some rows: their grouping columns, each computed measure's arguments, and their signs. */
record AggregateInputs(List<Column> by, List<Column> arguments, RowPack rows) {
    AggregateInputs select(int[] chosen) {
        return new AggregateInputs(select(by, chosen), select(arguments, chosen), rows.select(chosen));
    }

    int[] signs() {
        int[] signs = new int[rows.size()];
        for (int row = 0; row < signs.length; row++) {
            signs[row] = rows.sign(row);
        }
        return signs;
    }

    private static List<Column> select(List<Column> columns, int[] chosen) {
        return columns.stream().map(column -> column.select(chosen)).toList();
    }
}
