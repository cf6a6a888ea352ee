package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views and freshness, as users meet them. */
class ViewsTest {
    private static final String TABLES = """
            name: shop
            sources:
              sales: {key: [id], columns: {id: int not null, shop: varchar(4), amount: int}}
              notes: {columns: {note: text}}
            tables:
              sale: {from: sales}
              note: {from: notes, group: other}
            """;

    @TempDir
    Path folder;

    @Test
    void aFailingViewFailsTheLoadAndHoldsUpOnlyItsReaders() throws IOException {
        String views = """
                views:
                  broken: {sql: select %s as amount from sale}
                  reader: {sql: select max(amount) as most from broken}
                  sound: {sql: select count(*) as sales from sale}
                """;
        Path file = Files.writeString(folder.resolve("sales.csv"), "id,shop,amount\n1,a,5\n2,b,7\n");

        List<String> pipeline = pipeline(views.formatted("amout"), List.of());
        assertThat(Invocation.of("load", pipeline, "sales=" + file)
                        .exitedWith(1)
                        .err())
                .contains("the tables are loaded, but view \"broken\" fails", "amout");
        assertThat(Invocation.rows(pipeline, "select * from sound")).containsExactly("2");
        assertThat(Invocation.rows(pipeline, "select table_name from freshet_freshness"))
                .containsExactlyInAnyOrder("sale", "note", "sound");

        pipeline = pipeline(views.formatted("amount"), List.of());
        Invocation.of("load", pipeline, "sales=" + file).exitedWith(0);
        assertThat(Invocation.rows(pipeline, "select * from reader")).containsExactly("7");
    }

    @Test
    void aPartitionedViewFollowsATableThatIsRefilled() throws IOException {
        String text = """
                name: shop
                sources:
                  sales: {key: [id], columns: {id: int not null, shop: varchar(4), amount: int}}
                steps:
                  kept: {from: sales, filter: amount > %d}
                tables:
                  sale: {from: kept}
                views:
                  totals: {sql: "select shop, sum(amount) as total from sale group by shop", partition: shop}
                """;
        Path pipeline = Files.writeString(folder.resolve("shop.yaml"), text.formatted(0));
        Path file = Files.writeString(folder.resolve("sales.csv"), "id,shop,amount\n1,a,5\n2,b,7\n");
        Invocation.of("load", pipeline, "sales=" + file).exitedWith(0);

        Files.writeString(pipeline, text.formatted(6));
        Invocation.of("rebuild", pipeline, "sale").exitedWith(0);
        assertThat(Invocation.rows(pipeline, "select * from totals")).containsExactly("b,7");
    }

    @Test
    void slowViewsLeaveATrackToCommitsAndIdleTablesStayFresh() throws Exception {
        // Each view waits for a lock that the test holds, once it has a row to compute.
        String slow = "{sql: \"select id, get_lock('%s', 100) + release_lock('%1$s') as waited from sale\"}";
        try (TestDatabase database = DatabaseServer.shared(Flavor.MYSQL).newDatabase();
                Connection holder = database.connect();
                Statement lock = holder.createStatement()) {
            String views =
                    "warehouse: {connections: 2}\nviews: {a: %s, b: %1$s}".formatted(slow.formatted(database.name()));
            List<String> pipeline = pipeline(views, List.of("--warehouse", database.url()));
            try (Serving service = new Serving("run", pipeline, "--listen", "0", "--http", "0");
                    FlowRegulator sender = sender(service)) {
                Source sales = sender.source("sales", Schema.parse("id: int not null"), "id");
                eventually(() -> freshAt(database, "a").isAfter(Instant.EPOCH)
                        && freshAt(database, "b").isAfter(Instant.EPOCH));
                lock.execute("select get_lock('" + database.name() + "', 0)");
                sales.insert(1);
                sender.awaitLoaded();
                eventually(() -> !database.rows("select 1 from information_schema.processlist"
                                + " where state = 'User lock' and db = database()")
                        .isEmpty());

                sales.update(1);
                sales.insert(2);
                sender.awaitLoaded();
                Instant loaded = Instant.now();
                eventually(() -> freshAt(database, "sale").isAfter(loaded));
                assertThat(freshAt(database, "a")).isBefore(loaded);
                assertThat(database.rows("select id from a")).isEmpty();

                lock.execute("select release_all_locks()");
                eventually(() -> freshAt(database, "a").isAfter(loaded));
                assertThat(database.rows("select id from a")).containsExactlyInAnyOrder("1", "2");
            }
        }
    }

    @Test
    void aHaltedGroupsRowsWaitOnDiskWhileOthersLoad() throws Exception {
        try (TestDatabase database = DatabaseServer.shared(Flavor.MYSQL).newDatabase()) {
            List<String> pipeline = pipeline(
                    "groups: {other: {max_rows: 20}}\nengine: {memory: 1MiB}", List.of("--warehouse", database.url()));
            try (Serving service = new Serving("run", pipeline, "--listen", "0", "--http", "0");
                    FlowRegulator sender = sender(service)) {
                database.execute("alter table note rename column note to hidden");
                Source notes = sender.source("notes", Schema.parse("note: text"));
                // More than the loader and the engine's queues hold together.
                int count = 200;
                for (int i = 0; i < count; i++) {
                    notes.insert(i + "x".repeat(300_000));
                }
                sender.source("sales", Schema.parse("id: int not null"), "id").insert(1);
                sender.flush();
                eventually(() -> database.rows("select id from sale").equals(List.of("1")));

                database.execute("alter table note rename column hidden to note");
                sender.awaitLoaded();
                assertThat(database.rows("select count(*), count(distinct left(note, 3)) from note"))
                        .containsExactly(count + "|" + count);
            }
        }
    }

    private List<String> pipeline(String more, List<String> options) throws IOException {
        return Invocation.words(Files.writeString(folder.resolve("shop.yaml"), TABLES + more), options);
    }

    private FlowRegulator sender(Serving service) {
        return FlowRegulator.builder("till", folder.resolve("spool"))
                .to(service.address("senders"))
                .open();
    }

    private static Instant freshAt(TestDatabase database, String table) {
        return database
                .rows("select replace(fresh_at, ' ', 'T') from freshet_freshness where table_name = '" + table + "'")
                .stream()
                .map(time -> Instant.parse(time + "Z"))
                .findAny()
                .orElse(Instant.EPOCH);
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(condition);
    }
}
