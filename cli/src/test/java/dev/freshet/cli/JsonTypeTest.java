package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTypeTest {
    private static final String ORDERS = """
            sources:
              orders: {key: [id], columns: {id: int, items: json}}
            steps:
              each: {from: orders, unnest: {array: items, as: item, index: line}}
              lines: {from: each, select: [id, line, item]}
            tables:
              orders: {from: orders, existing: adopt}
              order_lines: {from: lines}
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"DUCKDB, VARCHAR", "DUCKDB, JSON", "MYSQL_LOAD_DATA, TEXT", "MARIADB, JSON"})
    void valuesAreAdoptedLoadedAndComparedWithEveryDigit(TestWarehouse warehouse, String columnType) throws Exception {
        Site site = new Site(folder, warehouse).pipeline(ORDERS).byHand("""
                CREATE TABLE orders (id INT PRIMARY KEY, items %s);
                INSERT INTO orders VALUES (1, '[ {"b": 1.50, "a": "é"} ]'), (2, '[ 1, 2 ]'), (3, NULL)
                """.formatted(columnType));

        site.run("load", site.csv("orders", "id,items", "2,\"[ 0.1000000000000000000000001 ]\"", "4,[oops]"))
                .exitedWith(3);

        String lines = "select * from order_lines order by id";
        String expected = """
                [
                {"id":1,"line":1,"item":{"b":1.50,"a":"é"}},
                {"id":2,"line":1,"item":0.1000000000000000000000001}
                ]
                """;
        assertThat(site.run("sql", lines, "--format", "json").exitedWith(0).out())
                .isEqualTo(expected);
        site.run("reconcile").exitedWith(0);

        site.byHand("UPDATE order_lines SET item = '0.1' WHERE id = 2");
        assertThat(site.run("reconcile", "--format", "csv").exitedWith(1).out().replace("\"", ""))
                .contains("{item:0.1000000000000000000000001},{item:0.1}");
        site.run("reconcile", "--repair").exitedWith(0);
        assertThat(site.run("sql", lines, "--format", "json").out()).isEqualTo(expected);
    }

    @Test
    void mysqlsOwnJsonColumnIsRefusedSinceItRoundsNumbers() throws Exception {
        Site site = new Site(folder, TestWarehouse.MYSQL_LOAD_DATA)
                .pipeline(ORDERS)
                .byHand("CREATE TABLE orders (id INT PRIMARY KEY, items JSON)");

        assertThat(site.run("load", site.csv("orders", "id")).failedWith(1))
                .contains("items", "alter it to a type of text");
    }
}
