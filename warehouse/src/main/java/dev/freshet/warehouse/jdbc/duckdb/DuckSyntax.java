package dev.freshet.warehouse.jdbc.duckdb;

import dev.freshet.warehouse.jdbc.dialect.SqlSyntax;

final class DuckSyntax implements SqlSyntax {
    @Override
    public String literal(String text) {
        return DuckTables.literal(text);
    }

    @Override
    public String asText(String expression) {
        return "CAST(" + expression + " AS VARCHAR)";
    }

    @Override
    public String asTimestamp(String instant) {
        return "CAST(" + instant + " AS TIMESTAMP)";
    }

    @Override
    public String daysAgo(int days) {
        return "now() - INTERVAL " + days + " DAY";
    }

    /** There is none. A writer that read an old row fails with a conflict instead. */
    @Override
    public String lockingClause() {
        return "";
    }
}
