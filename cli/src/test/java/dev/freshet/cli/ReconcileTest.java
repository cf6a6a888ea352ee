package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Finding and mending what has come apart between source, state and warehouse. */
class ReconcileTest {
    private static final String ORDERS = """
            sources:
              orders: {key: [id], columns: {id: int, city: varchar(5), amount: int, unused: text}}
              visits: {columns: {page: text}}
            steps:
              checked: {from: orders, check: {positive: amount > 0}}
              doubled: {from: checked, derive: {twice: 2 * amount}}
              slim: {from: doubled, select: [id, city, twice]}
              cities: {from: checked, aggregate: {by: [city], values: {amount: sum(amount)}}}
            tables:
              good: {from: slim}
              cities: {from: cities, group: totals}
              visit: {from: visits}
            views:
              overall: {sql: "select sum(twice) as twice from good"}
            """;

    private static final String EXCEPT_VISITS = "--except=visit";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "MARIADB"})
    void damageIsFoundAndMendedThoughTheStateIsRight(TestWarehouse warehouse) throws Exception {
        Site site = new Site(folder, warehouse).pipeline(ORDERS);
        String orders = site.csv("orders", "id,city,amount", "1,Ayr,1", "2,Ayr,2", "3,Bath,3", "4,Bath,-4");
        site.run("load", orders).exitedWith(3);
        assertThat(site.run("reconcile", orders).exitedWith(1).err())
                .contains("no differences in good, cities; but not all", "table visit is not compared");
        assertThat(site.run("reconcile", "--except", "visits").failedWith(2)).contains("did you mean \"visit\"");
        site.run("reconcile", orders, EXCEPT_VISITS).exitedWith(0);

        site.byHand("""
                UPDATE good SET twice = 99 WHERE id = 1; DELETE FROM good WHERE id = 2; INSERT INTO good VALUES (9, 'Hull', 1);
                UPDATE cities SET amount = NULL WHERE city = 'Bath';
                """);
        if (warehouse == TestWarehouse.DUCKDB) {
            site.byHand(
                    "CREATE OR REPLACE TABLE good AS FROM good; INSERT INTO good FROM good WHERE id = 3; UPDATE good SET city = 'far too long' WHERE id = 9");
        }
        Invocation found = site.run("reconcile", "--format", "csv").exitedWith(1);
        assertThat(found.out().replace("\"", "").lines())
                .contains(
                        "good,changed,{id:1},{twice:2},{twice:99}",
                        "good,missing,{id:2},{id:2,city:Ayr,twice:4},",
                        "cities,changed,{city:Bath},{amount:3},{amount:null}")
                .anyMatch(line -> line.startsWith("good,extra,{id:9}"))
                .hasSize(warehouse == TestWarehouse.DUCKDB ? 6 : 5);
        assertThat(site.rows("select twice from good where id = 1")).containsExactly("99");

        site.run("reconcile", "--repair", "--limit", "1", EXCEPT_VISITS).exitedWith(0);
        assertThat(site.rows("select * from good order by 1")).containsExactly("1,Ayr,2", "2,Ayr,4", "3,Bath,6");
        assertThat(site.rows("select * from overall")).containsExactly("12");
        for (String damage : List.of(
                "UPDATE cities SET city = 'Hull' WHERE city = 'Ayr'; INSERT INTO cities VALUES ('Bath', 8)",
                "DELETE FROM cities")) {
            site.byHand(damage).run("reconcile", "--repair", EXCEPT_VISITS).exitedWith(0);
            assertThat(site.rows("select * from cities order by 1")).containsExactly("Ayr,3", "Bath,3");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_LOAD_DATA", "MARIADB"})
    void aRepairRestoresTheHashOfAKeyOfAnyTypes(TestWarehouse warehouse) throws Exception {
        Site site = new Site(folder, warehouse).pipeline("""
                sources:
                  all: {columns: {a: boolean, b: instant, c: timestamp, d: date, e: "decimal(6,1)", f: "decimal(38,2)",
                                  g: double, h: text, i: bytes, j: int}}
                steps:
                  counted: {from: all, aggregate: {by: [a, b, c, d, e, f, g, h, i, j], values: {n: count(*)}}}
                tables:
                  counted: {from: counted}
                """);
        site.run(
                        "load",
                        site.csv(
                                "all",
                                "a,b,c,d,e,f,g,h,i,j",
                                ",,,,,,,,,1",
                                "true,2026-01-02T03:04:05.5Z,1960-01-02 03:04:05,2026-01-02,-1.5,123456789012345678901234567890.12,0.1,é ,00ff,2"))
                .exitedWith(0);
        String withHashes = "select hex(freshet_key), n from counted order by 1";
        List<String> before = site.rows(withHashes);

        site.byHand("UPDATE counted SET freshet_key = j, n = 9")
                .run("reconcile", "--repair")
                .exitedWith(0);

        assertThat(site.rows(withHashes)).hasSize(2).isEqualTo(before);
    }

    @Test
    void rowsThatTheSourcesOrderWouldIgnoreAreNoDifferences() throws Exception {
        Site site = new Site(folder, TestWarehouse.DUCKDB).pipeline("""
                sources: {docs: {key: [id], order_by: version, columns: {id: int, version: int}}}
                tables: {docs: {from: docs}}
                """);
        site.run("load", site.csv("docs", "_op,id,version", "insert,1,5", "delete,2,5", "insert,3,5", "delete,1,x"))
                .exitedWith(3);
        String export = site.csv("docs", "id,version", "1,4", "2,4", "3,6");

        assertThat(site.run("reconcile", export, "--repair").exitedWith(0).err())
                .contains("repaired 1 difference", "2 of its rows are older");
        assertThat(site.rows("select * from docs order by 1")).containsExactly("1,5", "3,6");
        site.run("reconcile", export).exitedWith(0);
    }

    @Test
    void aSnapshotIsComparedThroughThePipelineAndUnreadableRowsDeleteNothing() throws Exception {
        Site site = new Site(folder, TestWarehouse.DUCKDB).pipeline(ORDERS);
        try (Serving service = new Serving("run", site.options(), "--listen", "0")) {
            site.run("send", site.csv("orders", "id,city,amount", "1,Ayr,1", "2,Ayr,2", "3,Bath,3"))
                    .exitedWith(0);
            assertThat(site.run(
                                    "reconcile",
                                    site.csv("orders", "id,city,amount,unused", "1,Ayr,1,x", "2,Ayr,two,", "7,Ayr,-7,"),
                                    EXCEPT_VISITS)
                            .exitedWith(1)
                            .err())
                    .contains("1 of its rows cannot be read");
            assertThat(site.run("reconcile", site.csv("visits", "page")).failedWith(2))
                    .contains("key");

            String truth = site.csv("orders", "id,city,amount", "1,Ayr,5", "3,Bath,3", "4,Hull,4");
            assertThat(site.run("reconcile", truth).exitedWith(1).err()).contains("5 differences");
            site.run("reconcile", truth, "--repair", EXCEPT_VISITS).exitedWith(0);
            site.run("reconcile", truth, EXCEPT_VISITS).exitedWith(0);
            site.run("send", "--to", service.address("senders"), site.csv("orders", "_op,id", "delete,1"))
                    .exitedWith(0);
            assertThat(site.rows("select * from cities order by 1")).containsExactly("Bath,3", "Hull,4");
        }
        site.run("reconcile", EXCEPT_VISITS).exitedWith(0);
    }

    @Test
    void anAdoptedWarehouseIsBroughtUpToItsMysqlSource() throws Exception {
        TestDatabase shop = DatabaseServer.shared(Flavor.MYSQL).newDatabase();
        shop.execute(
                "CREATE TABLE customers (id INT PRIMARY KEY, tier VARCHAR(9), changed DATE)",
                "INSERT INTO customers WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500)"
                        + " SELECT i, 'basic', '2025-01-01' FROM n",
                "CREATE TABLE dim (sk BIGINT PRIMARY KEY) SELECT 1000 - id AS sk, id, tier, changed AS valid_from,"
                        + " CAST(NULL AS DATE) AS valid_to FROM customers");
        Site site = new Site(folder, shop.url()).pipeline("""
                sources:
                  customers: {key: [id], columns: {id: int not null, tier: varchar(9), changed: date}, mysql: {url: "URL"}}
                steps:
                  history: {from: customers, dimension: {surrogate_key: sk, time: changed, history: [tier]}}
                  slim: {from: history, select: [sk, id, tier, valid_from, valid_to]}
                tables:
                  dim: {from: slim, existing: adopt}
                """.replace("URL", shop.url()));
        site.run("load", site.csv("customers", "id")).exitedWith(0);
        shop.execute(
                "UPDATE customers SET tier = 'gold', changed = '2026-01-01' WHERE id = 400",
                "UPDATE dim SET tier = 'oops' WHERE id = 7");

        assertThat(site.run("reconcile", "--repair").exitedWith(0).err()).contains("repaired 3 differences");
        assertThat(shop.rows("select * from dim where id in (7, 400) order by sk"))
                .containsExactly(
                        "600|400|basic|2025-01-01|2026-01-01",
                        "993|7|basic|2025-01-01|null",
                        "1000|400|gold|2026-01-01|null");
        site.run("reconcile").exitedWith(0);
    }
}
