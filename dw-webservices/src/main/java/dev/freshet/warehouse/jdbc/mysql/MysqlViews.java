package dev.freshet.warehouse.jdbc.mysql;

import static dev.freshet.warehouse.jdbc.mysql.SqlText.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.warehouse.jdbc.dialect.Transaction;
import dev.freshet.warehouse.jdbc.dialect.ViewDialect;
import java.sql.SQLException;
import java.util.HexFormat;

/** Sessions run under READ COMMITTED, where a statement that copies rows reads one snapshot and locks none of them. */
record MysqlViews(Product product) implements ViewDialect {
    @Override
    public void requireOnlyReads(Transaction transaction, String query) throws SQLException {
        MysqlQueries.requireOnlyReads(query);
    }

    @Override
    public String literal(String text) {
        return "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    }

    @Override
    public String createAs(String table, String query) {
        return "CREATE TABLE " + quote(table) + " ENGINE = InnoDB ROW_FORMAT = DYNAMIC"
                + " CHARACTER SET utf8mb4 COLLATE " + product.exactCollation() + " AS " + query;
    }
}
