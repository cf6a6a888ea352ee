package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that need a source's own table, beside an agent that follows it. */
class FollowedTablesTest {
    private static final String ORDERS = """
            sources:
              orders: {key: [id], columns: {id: int, total: int, city: text}, mysql: {url: "URL"}}
            steps:
              slim: {from: orders, select: [id, total]}
            tables:
              slim: {from: slim}
            """;

    private TestDatabase shop;
    private Site site;

    @BeforeEach
    void createShop(@TempDir Path folder) {
        shop = DatabaseServer.sharedWithBinlog(Flavor.MYSQL).newDatabase();
        site = new Site(folder, TestWarehouse.DUCKDB);
    }

    @AfterEach
    void dropShop() {
        shop.close();
    }

    @Test
    void aDimensionIsCopiedBeforeItsFactsThoughItsSourceIsAlsoJoinedToTheirCount() throws IOException {
        shop.execute(
                "CREATE TABLE customer (id INT PRIMARY KEY, name TEXT) SELECT 1 AS id, 'Ann' AS name",
                "CREATE TABLE sale (id INT PRIMARY KEY, buyer INT) SELECT 7 AS id, 1 AS buyer");
        pipeline("""
                sources:
                  sale: {key: [id], columns: {id: int, buyer: int}, mysql: {url: "URL"}}
                  customer: {key: [id], columns: {id: int, name: text}, mysql: {url: "URL"}}
                steps:
                  member: {from: customer, dimension: {surrogate_key: sk}}
                  keyed: {from: sale, lookup: {in: member, match: {buyer: id}, take: [name]}}
                  counted: {from: sale, aggregate: {by: [buyer], values: {sales: count(*)}}}
                  active: {from: customer, join: {with: counted, match: {id: buyer}, kind: left}}
                tables:
                  facts: {from: keyed}
                  active: {from: active}
                """);
        try (Serving service = new Serving("run", site.options(), "--listen", "0");
                Serving agent = new Serving("agent", site.options())) {
            site.awaitRows("select name, sales from active", "Ann,1");
            assertThat(site.rows("select id, name from facts")).containsExactly("7,Ann");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"rebuild", "reconcile"})
    void aColumnThatAStepBeginsToSelectIsReadFromTheSource(String command) throws IOException {
        shop.execute(
                "CREATE TABLE orders (id INT PRIMARY KEY, total INT, city TEXT)",
                "INSERT INTO orders VALUES (1, 10, 'Ayr'), (2, 20, 'Bath'), (3, 30, 'Cork')");
        pipeline(ORDERS);
        try (Serving service = new Serving("run", site.options(), "--listen", "0")) {
            try (Serving agent = new Serving("agent", site.options())) {
                site.awaitRows("select count(*) from slim", "3");
            }
            pipeline(ORDERS.replace("select: [id, total]", "select: [id, total, city]"));
            assertThat(site.run("apply").exitedWith(0).out()).contains("reconcile --repair");
            if (command.equals("reconcile")) {
                assertThat(site.run("reconcile", "--repair").exitedWith(0).err())
                        .contains("repaired 3 differences");
            }
            // These are still on their way while the table is read.
            shop.execute("DELETE FROM orders WHERE id = 2", "INSERT INTO orders VALUES (4, 40, 'Derry')");
            if (command.equals("rebuild")) {
                assertThat(site.run("rebuild", "slim").exitedWith(0).out())
                        .contains("source orders gets city from the table that it follows");
            }
            assertThat(site.rows("select * from slim where id <> 2 order by id"))
                    .containsExactly("1,10,Ayr", "3,30,Cork");
            try (Serving agent = new Serving("agent", site.options())) {
                site.awaitRows("select * from slim order by id", "1,10,Ayr", "3,30,Cork", "4,40,Derry");
                assertThat(site.run("reconcile").exitedWith(0).err()).contains("no differences in slim");
            }
        }
    }

    @Test
    void aRebuildFillsANewColumnOfATableThatIsNeverCopiedAndAddsNoOlderRow() throws IOException {
        shop.execute("CREATE TABLE orders (id INT PRIMARY KEY, city TEXT)", "INSERT INTO orders VALUES (1, 'Ayr')");
        String yaml = """
                sources:
                  orders: {key: [id], columns: {id: int}, mysql: {url: "URL", snapshot: false}}
                tables: {orders: {from: orders}}
                """;
        pipeline(yaml);
        try (Serving service = new Serving("run", site.options(), "--listen", "0");
                Serving agent = new Serving("agent", site.options())) {
            shop.execute("INSERT INTO orders VALUES (2, 'Bath')");
            site.awaitRows("select * from orders", "2");
            pipeline(yaml.replace("id: int", "id: int, city: text"));
            assertThat(site.run("apply").exitedWith(0).out()).contains("\"freshet rebuild\" fills it in");
            site.run("rebuild", "orders").exitedWith(0);
            shop.execute("INSERT INTO orders VALUES (3, 'Cork')");
            site.awaitRows("select * from orders order by id", "2,Bath", "3,Cork");
        }
    }

    @Test
    void validateNamesEveryFaultOfEverySource() throws IOException {
        shop.execute("CREATE TABLE orders (id INT PRIMARY KEY, totals INT)");
        pipeline(ORDERS.replace("steps:", """
                  locked: {columns: {id: int}, mysql: {url: "URL", table: orders, password: hush-hush}}
                  missing: {columns: {id: int, name: text}, mysql: {url: "URL"}}
                  clicks:
                    columns: {id: int}
                    kafka:
                      brokers: "ADDRESS"
                      topic: clicks
                      properties: {default.api.timeout.ms: 200, request.timeout.ms: 200}
                steps:""".replace("ADDRESS", FreshetProcess.freeAddress())));

        Invocation validate = site.run("validate", "--connect");

        assertThat(validate.failedWith(1)).contains("there are 5 faults");
        assertThat(validate.out().lines().filter(line -> line.startsWith("source ")))
                .satisfiesExactly(
                        line -> assertThat(line).contains("orders: ", "no column \"total\"", "\"totals\""),
                        line -> assertThat(line).contains("orders: ", "no column \"city\""),
                        line -> assertThat(line).contains("locked: ", "check the user and password"),
                        line -> assertThat(line).contains("missing: ", "has no table"),
                        line -> assertThat(line).contains("clicks: ", "out of reach"));
        assertThat(validate.toString()).doesNotContain("hush");

        shop.execute("ALTER TABLE orders ADD total INT, ADD city TEXT");
        pipeline(ORDERS);
        assertThat(site.run("validate", "--connect").exitedWith(0).out()).contains("is valid");
    }

    private void pipeline(String yaml) throws IOException {
        site.pipeline(yaml.replace("URL", shop.url()));
    }
}
