package dev.freshet.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.log.DurableFiles;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.KafkaBroker;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Live sources have each change once after the data folder was made again. */
class LostFolderTest {
    private static final String LOST = "--lost-data-folder";

    @TempDir
    private Path folder;

    private Site site;

    @BeforeEach
    void createSite() {
        site = new Site(folder, TestWarehouse.DUCKDB);
    }

    @Test
    void aTableAndAFileSendOnlyWhatTheWarehouseLacks() throws IOException {
        try (TestDatabase shop = DatabaseServer.sharedWithBinlog(Flavor.MYSQL).newDatabase()) {
            shop.execute(
                    "CREATE TABLE customer (id INT PRIMARY KEY, name TEXT) SELECT 1 AS id, 'Ann' AS name",
                    "CREATE TABLE sale (buyer INT, amount DECIMAL(6, 2))",
                    "INSERT INTO sale VALUES (1, 5), (1, 5), (1, 7)");
            Path clicks = Files.writeString(folder.resolve("clicks.csv"), "page\nhome\nhome\nbot\n");
            site.pipeline("""
                    sources:
                      sale: {columns: {buyer: int, amount: "decimal(6,2)"}, mysql: {url: "URL"}}
                      customer: {key: [id], columns: {id: int, name: text}, mysql: {url: "URL"}}
                      clicks: {columns: {page: text}, tail: clicks.csv}
                    steps:
                      named: {from: sale, lookup: {in: customer, match: {buyer: id}, take: [name]}}
                      totals: {from: named, aggregate: {by: [name], values: {amount: sum(amount)}}}
                      human: {from: clicks, filter: "page <> 'bot'"}
                    tables: {customer: {from: customer}, sale: {from: named}, totals: {from: totals}, clicks: {from: human}}
                    """.replace("URL", shop.url()));
            follow(() -> site.awaitRows("select count(*) from sale, clicks", "6"));
            loseTheFolder();
            shop.execute(
                    "DELETE FROM sale WHERE amount = 7",
                    "INSERT INTO customer VALUES (2, 'Bob')",
                    "INSERT INTO sale VALUES (1, 5), (2, 1)");
            Files.writeString(clicks, "home\ncart\n", APPEND);

            assertThat(site.run("rebuild", LOST).exitedWith(0).out())
                    .contains("source sale: 2 of its rows were passed over, and 2 sent");

            shop.execute("INSERT INTO sale VALUES (1, 7)");
            Files.writeString(clicks, "last\n", APPEND);
            follow(() -> {
                site.awaitRows("select count(*) from sale, clicks where amount = 7 and page = 'last'", "2");
                assertThat(site.rows("select * from totals order by 1")).containsExactly("Ann,29.00", "Bob,1.00");
                assertThat(site.rows("select page, count(*) from clicks group by 1 order by 1"))
                        .containsExactly("cart,1", "home,3", "last,1");
            });
        }
    }

    @Test
    void aTopicSendsOnlyWhatTheWarehouseLacksAndThenGainsAColumn() throws Exception {
        String brokers = KafkaBroker.shared().address();
        String topic = UUID.randomUUID().toString();
        Map<String, Object> options = Map.of("bootstrap.servers", brokers);
        String yaml = """
                sources:
                  clicks: {columns: {page: text}, kafka: {brokers: "%s", topic: %s}}
                tables: {clicks: {from: clicks}}
                """.formatted(brokers, topic);
        try (Admin admin = Admin.create(options);
                var producer = new KafkaProducer<>(options, new StringSerializer(), new StringSerializer())) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
            ProducerRecord<String, String> click = new ProducerRecord<>(topic, "{\"page\": \"home\", \"millis\": 5}");
            site.pipeline(yaml);
            producer.send(click).get();
            follow(() -> site.awaitRows("select * from clicks", "home"));
            loseTheFolder();
            producer.send(click).get();

            site.run("rebuild", LOST).exitedWith(0);

            try (Serving service = new Serving("run", site.options(), "--listen", "0");
                    Serving agent = new Serving("agent", site.options())) {
                site.pipeline(yaml.replace("page: text", "page: text, millis: int"))
                        .run("apply")
                        .exitedWith(0);
                producer.send(click).get();
                site.awaitRows("select * from clicks order by millis nulls first", "home,", "home,", "home,5");
            }
        }
    }

    @Test
    void rowsThatWereLoadedBeforeAColumnWasAddedAreNotSentAgain() throws IOException {
        Path clicks = Files.writeString(folder.resolve("clicks.csv"), "page,millis\nhome,1\nhome,2\n,3\n");
        String yaml = """
                sources:
                  clicks: {columns: {page: text}, tail: clicks.csv}
                tables: {clicks: {from: clicks}}
                """;
        site.pipeline(yaml);
        follow(() -> site.awaitRows("select count(*) from clicks", "3"));
        site.pipeline(yaml.replace("page: text", "page: text, millis: int"))
                .run("apply")
                .exitedWith(0);
        loseTheFolder();
        Files.writeString(clicks, "home,4\n", APPEND);

        site.run("rebuild", LOST).exitedWith(0);

        assertThat(site.rows("select * from clicks")).containsExactlyInAnyOrder("home,", "home,", ",", "home,4");
    }

    @Test
    void aKeyedFileDoesNotTakeADimensionThroughItsHistoryAgain() throws IOException {
        Path members = Files.writeString(folder.resolve("members.csv"), "id,tier,unused\n1,tin,x\n");
        site.pipeline("""
                sources:
                  members: {key: [id], columns: {id: int, tier: text, unused: text}, tail: members.csv}
                steps:
                  slim: {from: members, select: [id, tier]}
                  history: {from: slim, dimension: {surrogate_key: sk, history: [tier]}}
                tables: {history: {from: history}}
                """);
        String tiers = "select tier from history order by sk";
        try (Serving service = new Serving("run", site.options(), "--listen", "0");
                Serving agent = new Serving("agent", site.options())) {
            site.awaitRows(tiers, "tin");
            Files.writeString(members, "1,gold,y\n", APPEND);
            site.awaitRows(tiers, "tin", "gold");
        }
        loseTheFolder();
        Files.writeString(members, "2,iron,z\n", APPEND);

        site.run("rebuild", LOST).exitedWith(0);

        Files.writeString(members, "1,lead,z\n", APPEND);
        follow(() -> site.awaitRows(tiers, "tin", "gold", "iron", "lead"));
    }

    @Test
    void aFirstStartThatAdoptsAKeylessTablesRowsCopiesOnlyTheOthers() throws Exception {
        try (TestDatabase shop = DatabaseServer.sharedWithBinlog(Flavor.MYSQL).newDatabase()) {
            shop.execute("CREATE TABLE sale (amount INT)", "INSERT INTO sale VALUES (5), (5), (7)");
            site.byHand("CREATE TABLE sale (amount INT); INSERT INTO sale VALUES (1), (5)")
                    .pipeline("""
                    sources:
                      sale: {columns: {amount: int}, mysql: {url: "URL"}}
                    tables: {sale: {from: sale, existing: adopt}}
                    """.replace("URL", shop.url()));
            follow(() -> {
                shop.execute("INSERT INTO sale VALUES (9)");
                site.awaitRows("select amount from sale order by 1", "1", "5", "5", "7", "9");
            });
        }
    }

    @Test
    void totalsAloneCannotTellWhatWasLoaded() throws IOException {
        Path clicks = Files.writeString(folder.resolve("clicks.csv"), "page\nhome\nhome\n");
        site.pipeline("""
                sources:
                  clicks: {columns: {page: text}, tail: clicks.csv}
                steps:
                  counts: {from: clicks, aggregate: {by: [page], values: {n: count(*)}}}
                tables: {counts: {from: counts}}
                """);
        follow(() -> site.awaitRows("select * from counts", "home,2"));
        loseTheFolder();

        assertThat(site.run("rebuild", LOST).failedWith(2))
                .contains("source clicks has no key", "empty counts", "--from-now");
        site.run("rebuild", LOST, "--from-now").exitedWith(0);

        Files.writeString(clicks, "cart\n", APPEND);
        follow(() -> site.awaitRows("select * from counts order by 1", "cart,1", "home,2"));
    }

    @Test
    void aRecoveryThatWasCutShortCannotBeServedAndIsDoneAgain() throws Exception {
        Path clicks = Files.writeString(folder.resolve("clicks.csv"), "page,millis\nhome,1\n");
        site.pipeline("""
                sources:
                  clicks: {columns: {page: text, millis: int}, tail: clicks.csv}
                steps:
                  doubled: {from: clicks, derive: {twice: 2 * millis}}
                  slim: {from: doubled, select: [page, twice]}
                tables: {slim: {from: slim}}
                """);
        follow(() -> site.awaitRows("select * from slim", "home,2"));
        loseTheFolder();
        // The table shows only that one of the two rows is loaded.
        Files.writeString(clicks, "home,3\n", APPEND);

        assertThat(site.run("rebuild", LOST).exitedWith(2).err()).contains("empty slim");
        assertThat(site.run("run", "--listen", "0").failedWith(2)).contains("did not end", LOST);

        site.byHand("DELETE FROM slim").run("rebuild", LOST).exitedWith(0);
        follow(() -> site.awaitRows("select * from slim order by 2", "home,2", "home,6"));
    }

    private void follow(Runnable meanwhile) {
        try (Serving service = new Serving("run", site.options(), "--listen", "0");
                Serving agent = new Serving("agent", site.options())) {
            meanwhile.run();
        }
    }

    private void loseTheFolder() throws IOException {
        DurableFiles.deleteTree(folder.resolve(".freshet"));
    }
}
