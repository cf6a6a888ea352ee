package dev.freshet.warehouse.jdbc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.warehouse.jdbc.dialect.SqlSyntax;
import java.util.HexFormat;

final class MysqlSyntax implements SqlSyntax {
    @Override
    public String literal(String text) {
        return "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    }

    @Override
    public String asText(String expression) {
        return "CAST(" + expression + " AS CHAR)";
    }

    @Override
    public String asTimestamp(String instant) {
        return "CAST(" + instant + " AS DATETIME(6))";
    }

    @Override
    public String daysAgo(int days) {
        return "now() - INTERVAL " + days + " DAY";
    }

    @Override
    public String lockingClause() {
        return " FOR UPDATE";
    }
}
