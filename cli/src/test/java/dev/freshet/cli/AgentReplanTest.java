package dev.freshet.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An agent keeps to the plan that the service runs. */
class AgentReplanTest {
    @TempDir
    private Path folder;

    @Test
    void anEditIsTakenUpBeforeAnotherRowIsSent() throws IOException {
        try (TestDatabase shop = DatabaseServer.sharedWithBinlog(Flavor.MYSQL).newDatabase()) {
            shop.execute("CREATE TABLE orders (id INT PRIMARY KEY)", "INSERT INTO orders VALUES (1)");
            Path clicks = Files.writeString(folder.resolve("clicks.csv"), "id,page\n1,home\n");
            Files.writeString(folder.resolve("old.csv"), "id\n1\n");
            Files.writeString(folder.resolve("new.csv"), "id\n2\n");
            String first = """
                    sources:
                      orders: {key: [id], columns: {id: int}, mysql: {url: "URL"}}
                      clicks: {columns: {id: int}, tail: clicks.csv}
                      old: {columns: {id: int}, tail: old.csv}
                    tables: {orders: {from: orders}, clicks: {from: clicks}, old: {from: old}}
                    """.replace("URL", shop.url());
            Site site = new Site(folder, TestWarehouse.DUCKDB).pipeline(first);
            try (Serving service = new Serving("run", site.options(), "--listen", "0");
                    Serving agent = new Serving("agent", site.options())) {
                site.awaitRows("select count(*) from orders, clicks, old", "1");

                site.pipeline(first.replace("{id: int}, mysql", "{id: int, city: text}, mysql")
                        .replace("{id: int}, tail: clicks", "{id: int, page: text}, tail: clicks")
                        .replace("old", "new"));
                site.run("apply").exitedWith(0);
                Files.writeString(clicks, "2,cart\n", APPEND);
                Files.writeString(folder.resolve("old.csv"), "3\n", APPEND);

                site.awaitRows("select * from clicks order by id", "1,", "2,cart");
                site.awaitRows("select * from \"new\"", "2");
                await().atMost(Duration.ofMinutes(1)).until(() -> agent.output().contains("has no column \"city\""));
                shop.execute(
                        "ALTER TABLE orders ADD city CHAR(9) DEFAULT 'Ayr'", "INSERT INTO orders VALUES (2, 'Bath')");
                site.awaitRows("select * from orders order by id", "1,Ayr", "2,Bath");
                assertThat(agent.output()).containsOnlyOnce("ready: ").contains("took up the service's plan");
            }
        }
    }

    @Test
    void anAgentWhoseOwnFileIsOutOfDateReadsTheServicesColumns() throws IOException {
        // So many columns take several frames.
        String more = IntStream.range(0, 300)
                .mapToObj(i -> ", a_column_of_no_use_" + i + ": int")
                .collect(joining());
        String stale = """
                sources:
                  clicks: {columns: {id: int}, tail: clicks.csv}
                tables: {clicks: {from: clicks}}
                """;
        Site site = new Site(folder, TestWarehouse.DUCKDB)
                .pipeline(stale.replace("id: int", "id: int" + more + ", page: text"));
        Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
        Files.writeString(elsewhere.resolve("clicks.csv"), "id,page\n1,home\n");
        Path copy = Files.writeString(elsewhere.resolve("shop.yaml"), "name: shop\n" + stale);
        try (Serving service = new Serving("run", site.options(), "--listen", "0");
                Serving agent = new Serving("agent", copy, "--to", service.address("senders"))) {
            site.awaitRows("select id, page from clicks", "1,home");
            assertThat(agent.output()).contains("the service's are read");
        }
    }

    @Test
    void factsWaitForADimensionThatIsCopiedFromAnotherServer() throws IOException {
        try (TestDatabase crm = DatabaseServer.sharedWithBinlog(Flavor.MARIADB).newDatabase()) {
            crm.execute("CREATE TABLE customer (id INT PRIMARY KEY) SELECT seq AS id FROM seq_1_to_20000");
            Files.writeString(folder.resolve("sales.csv"), "buyer\n20000\n");
            Site site = new Site(folder, TestWarehouse.DUCKDB).pipeline("""
                    sources:
                      sale: {columns: {buyer: int}, tail: sales.csv}
                      customer: {key: [id], columns: {id: int}, mysql: {url: "URL"}}
                    steps:
                      member: {from: customer, dimension: {surrogate_key: sk}}
                      keyed: {from: sale, lookup: {in: member, match: {buyer: id}, take: [sk]}}
                    tables: {facts: {from: keyed}}
                    """.replace("URL", crm.url()));
            try (Serving service = new Serving("run", site.options(), "--listen", "0");
                    Serving agent = new Serving("agent", site.options())) {
                site.awaitRows("select buyer::text from facts union all select reason from freshet_rejects", "20000");
            }
        }
    }
}
