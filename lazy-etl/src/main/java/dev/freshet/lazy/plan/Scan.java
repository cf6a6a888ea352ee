package dev.freshet.lazy.plan;

import java.util.ArrayList;
import java.util.List;

/** One reading of a table. A table that a query names twice, even through one CTE, is read twice. */
final class Scan {
    final String alias;
    final Table table;

    /** Terms that a row, with the rows it is joined to, must make true if it is to affect the answer. */
    final List<Node> conditions = new ArrayList<>();

    Scan(String alias, Table table) {
        this.alias = alias;
        this.table = table;
    }
}
