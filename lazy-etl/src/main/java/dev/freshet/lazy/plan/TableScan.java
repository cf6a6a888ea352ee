package dev.freshet.lazy.plan;

import java.util.ArrayList;
import java.util.List;

/** One reading of a table. A table that a query names twice, even through one CTE, is read twice. */
final class TableScan {
    final String alias;
    final LazyTable table;

    /** Terms that a row, with the rows it is joined to, must make true if it is to affect the answer. */
    final List<AstNode> conditions = new ArrayList<>();

    TableScan(String alias, LazyTable table) {
        this.alias = alias;
        this.table = table;
    }
}
