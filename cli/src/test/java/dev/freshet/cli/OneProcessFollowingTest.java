package dev.freshet.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Live sources with no agent of their own: {@code run --follow}, and {@code load} with no files. */
class OneProcessFollowingTest {
    private static final String SHOP = """
        sources:
          clicks: {columns: {buyer: int not null}, tail: clicks.csv}
          customer: {key: [id], columns: {id: int, name: text}, mysql: {url: "URL"}}
        steps:
          named: {from: clicks, lookup: {in: customer, match: {buyer: id}, take: [name]}}
        tables:
          named: {from: named}
        """;

    @TempDir
    Path folder;

    private TestDatabase crm;
    private Path clicks;
    private Site site;

    @BeforeEach
    void openTheShop() throws IOException {
        crm = DatabaseServer.sharedWithBinlog(Flavor.MYSQL).newDatabase();
        crm.execute(
                "CREATE TABLE customer (id INT PRIMARY KEY, name CHAR(9))", "INSERT INTO customer VALUES (1, 'Ann')");
        clicks = Files.writeString(folder.resolve("clicks.csv"), "buyer\n1\n");
        site = new Site(folder, TestWarehouse.DUCKDB).pipeline(SHOP.replace("URL", crm.url()));
    }

    @AfterEach
    void closeIt() {
        crm.close();
    }

    @Test
    void runFollowsThroughAChangeOfPlanWithNoTokenOfItsOwn() throws IOException {
        String guarded = SHOP.replace("URL", crm.url())
                + "security: {senders: {web: {token: a-token-of-some-length, sources: [clicks]}}}\n";
        site.pipeline(guarded);
        Files.writeString(folder.resolve("views.csv"), "page\nhome\n");
        try (Serving service = new Serving("run", site.options(), "--listen", "0", "--follow")) {
            assertThat(service.output()).contains("following clicks from");
            site.awaitRows("select name from named", "Ann");
            site.pipeline(guarded.replace("sources:\n", "sources:\n  pages: {columns: {page: text}, tail: views.csv}\n")
                    .replace("tables:\n", "tables:\n  pages: {from: pages}\n  customer: {from: customer}\n"));

            site.run("apply").exitedWith(0);

            crm.execute("INSERT INTO customer VALUES (2, 'Bob')");
            site.awaitRows("select name from customer order by id", "Ann", "Bob");
            Files.writeString(clicks, "2\n", APPEND);
            site.awaitRows("select name from named order by 1", "Ann", "Bob");
            site.awaitRows("select page from pages", "home");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> site.status("--max-staleness", "2s").exitCode() == 0);
        }
    }

    @Test
    void loadWithNoFilesCatchesUpAndAddsOnlyWhatIsNew() throws IOException {
        assertThat(site.run("load").exitedWith(0).out()).contains("caught up with");
        assertThat(site.rows("select name from named")).containsExactly("Ann");
        assertThat(site.rows("select * from freshet_freshness"))
                .singleElement()
                .asString()
                .contains("named")
                .doesNotContain("1970");

        crm.execute("INSERT INTO customer VALUES (2, 'Bob')");
        Files.writeString(clicks, "2\nnobody\n", APPEND);

        site.run("load").exitedWith(3);
        site.run("load").exitedWith(0);
        assertThat(site.rows("select name from named order by 1")).containsExactly("Ann", "Bob");
        assertThat(site.run("load", "--snapshot").failedWith(2)).contains("SOURCE=FILE");
        site.pipeline("sources: {clicks: {columns: {id: int}}}\ntables: {clicks: {from: clicks}}\n");
        assertThat(site.run("load").failedWith(2)).contains("has no live source", "SOURCE=FILE");
    }
}
