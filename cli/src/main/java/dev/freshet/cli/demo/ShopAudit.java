package dev.freshet.cli.demo;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.ResultSink;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Keeps every change that the shop sent in a database of its own, and works out from those what the tables must hold. */
public final class ShopAudit implements AutoCloseable {
    /** How a table compares with batch SQL. */
    public record Finding(String table, long rows, long differences) {
        public boolean agrees() {
            return differences == 0;
        }

        @Override
        public String toString() {
            String verdict = agrees()
                    ? "equal to batch SQL over what was sent"
                    : "DIFFERS from batch SQL in " + differences + " places";
            return String.format(Locale.ROOT, "%-18s %,9d rows: %s", table, rows, verdict);
        }
    }

    private record Check(String table, String columns, String expected) {}

    private static final List<Check> CHECKS = List.of(
            new Check(
                    "fact_order",
                    "id, region, product, quantity, unit_price, status, amount",
                    "select id, region, product, quantity, unit_price, status, quantity * unit_price from good"),
            new Check(
                    "revenue_by_region",
                    "region, revenue, orders",
                    "select region, sum(quantity * unit_price), count(*) from good group by region"),
            new Check(
                    "shipped_by_product",
                    "product, units, largest_order",
                    "select product, sum(quantity)::bigint, max(quantity) from good where status = 'shipped' group by product"),
            new Check("freshet_rejects", "step", "select 'checked' from sent where quantity = 0 and not cancelled"));

    private final DuckDBConnection connection;
    private final DuckDBAppender sent;

    public ShopAudit(Path file) throws SQLException {
        connection = DriverManager.getConnection("jdbc:duckdb:" + file).unwrap(DuckDBConnection.class);
        try (Statement statement = connection.createStatement()) {
            statement.execute("""
                    create table sent (number bigint, cancelled boolean, id bigint, region text, product text,
                                       quantity int, unit_price decimal(10,2), status text);
                    create view good as
                      select * from (select * from sent qualify number = max(number) over (partition by id))
                      where not cancelled and quantity > 0
                    """);
        }
        sent = connection.createAppender(DuckDBConnection.DEFAULT_SCHEMA, "sent");
    }

    /** Compares each table, read through {@code warehouse}, row by row. */
    public List<Finding> compare(BiConsumer<String, ResultSink> warehouse) throws SQLException {
        sent.flush();
        List<Finding> findings = new ArrayList<>();
        for (Check check : CHECKS) {
            Tally tally = new Tally();
            warehouse.accept("select " + check.columns() + " from " + check.table(), tally);
            try (Statement statement = connection.createStatement();
                    ResultSet expected = statement.executeQuery(check.expected())) {
                while (expected.next()) {
                    List<Object> row = new ArrayList<>();
                    for (int column = 1; column <= expected.getMetaData().getColumnCount(); column++) {
                        row.add(expected.getObject(column));
                    }
                    tally.count(row, -1);
                }
            }
            findings.add(new Finding(check.table(), tally.rows, tally.surplus.size()));
        }
        return findings;
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            sent.close();
        }
    }

    void record(long number, DemoShop.Order order, boolean cancelled) {
        try {
            sent.beginRow()
                    .append(number)
                    .append(cancelled)
                    .append(order.id())
                    .append(order.region())
                    .append(order.product());
            sent.append(order.quantity())
                    .append(order.unitPrice())
                    .append(order.status())
                    .endRow();
        } catch (SQLException e) {
            throw new IllegalStateException("the audit cannot record a change", e);
        }
    }

    /** For each row, how many more times the warehouse has it than it should. */
    private static final class Tally implements ResultSink {
        final Map<String, Integer> surplus = new HashMap<>();
        long rows;

        @Override
        public void columns(Schema schema) {}

        @Override
        public void rows(RowPack pack) {
            rows += pack.size();
            for (int row = 0; row < pack.size(); row++) {
                count(pack.values(row), 1);
            }
        }

        void count(List<?> row, int sign) {
            surplus.merge(row.toString(), sign, (before, change) -> before + change == 0 ? null : before + change);
        }
    }
}
