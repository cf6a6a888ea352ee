package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sends seeded histories the whole way, restarting between files, and compares the tables with DuckDB's batch SQL. */
class RandomHistoriesTest {
    private static final String PIPELINE = """
            name: history
            sources:
              items:
                key: [id]
                columns: {id: int, shop: varchar(2), price: "decimal(6,2)", units: int}
            steps:
              stocked: {from: items, filter: units is null or units > 0}
              valued: {from: stocked, derive: {worth: price * units}}
              shops:
                from: valued
                aggregate:
                  by: [shop]
                  values: {n: count(*), kinds: count(distinct units), worth: sum(worth), low: min(price), high: max(price)}
              sizes: {from: shops, aggregate: {by: [n], values: {shops: count(*)}}}
            tables:
              item: {from: valued}
              shop: {from: shops}
              size: {from: sizes, group: slow}
            groups: {default: {max_rows: 250}}
            """;

    private static final Map<String, String> EXPECTED = Map.of(
            "item", "select * from valued",
            "shop",
                    "select shop, count(*), count(distinct units), sum(worth), min(price), max(price) from valued group by shop",
            "size", "select n, count(*) from (select count(*) n from valued group by shop) group by n");

    @ParameterizedTest
    @EnumSource
    void tablesEqualBatchSqlAfterEveryLoad(TestWarehouse warehouse, @TempDir Path folder)
            throws IOException, SQLException {
        Random random = new Random(warehouse.name().hashCode());
        List<String> pipeline =
                Invocation.words(Files.writeString(folder.resolve("history.yaml"), PIPELINE), warehouse.options());
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement oracle = duck.createStatement()) {
            for (int load = 0; load < 3; load++) {
                Path file = Files.writeString(folder.resolve(load + ".csv"), history(random, load));
                Invocation.of("load", pipeline, file).exitedWith(0);
                oracle.execute("""
                        create or replace view valued as
                        select id, shop, price, units, price * units as worth
                        from (select * from read_csv('%s/*.csv', types = {price: 'decimal(6,2)', units: 'int', shop: 'text'})
                              qualify turn = max(turn) over (partition by id))
                        where _op <> 'delete' and (units is null or units > 0)
                        """.formatted(folder));
                for (Map.Entry<String, String> table : EXPECTED.entrySet()) {
                    assertThat(Invocation.rows(pipeline, "select * from " + table.getKey()).stream()
                                    .sorted()
                                    .toList())
                            .as("%s after load %d", table.getKey(), load)
                            .isNotEmpty()
                            .isEqualTo(rows(oracle, table.getValue()));
                }
            }
        }
    }

    private static String history(Random random, int load) {
        StringBuilder csv = new StringBuilder("turn,_op,id,shop,price,units\n");
        for (int i = random.nextInt(2_500); i < 2_510; i++) {
            csv.append(new StringJoiner(",", "", "\n")
                    .add(Integer.toString(load * 100_000 + i))
                    .add(List.of("insert", "update", "delete").get(random.nextInt(3)))
                    .add(Integer.toString(random.nextInt(1 + random.nextInt(750))))
                    .add(orNull(random, "aAbB".charAt(random.nextInt(4)) + Integer.toString(random.nextInt(10))))
                    .add(orNull(random, (random.nextInt(200) - 50) + "." + (10 + random.nextInt(90))))
                    .add(orNull(random, Integer.toString(random.nextInt(9) - 1))));
        }
        return csv.toString();
    }

    private static String orNull(Random random, String value) {
        return random.nextInt(8) == 0 ? "" : value;
    }

    private static List<String> rows(Statement oracle, String query) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (ResultSet result = oracle.executeQuery(query)) {
            while (result.next()) {
                StringJoiner row = new StringJoiner(",");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column) == null ? "" : result.getString(column));
                }
                rows.add(row.toString());
            }
        }
        return rows.stream().sorted().toList();
    }
}
