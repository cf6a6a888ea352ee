package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.connectors.agent.Damage;
import dev.freshet.connectors.mysql.cursor.BinlogCursor;
import dev.freshet.testing.Flavor;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FollowingTest {
    private static final String THOUSAND =
            "(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) SELECT i FROM n) n";

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void keysThatMoveTakeTheirRowsAlong(Flavor flavor) {
        try (SourceFixture source = new SourceFixture(flavor)) {
            source.execute(
                    "CREATE TABLE t (id BIGINT UNSIGNED PRIMARY KEY, v INT)",
                    "INSERT INTO t VALUES (1, 1), (2, 2), (18446744073709551614, 3)");
            source.declare("t", "id: 'decimal(20,0)', v: int");
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute("FLUSH BINARY LOGS", "UPDATE t SET id = id + 1 ORDER BY id DESC");
                source.expect(run, "t", "2|1", "3|2", "18446744073709551615|3");
            }
            source.execute("DELETE FROM t WHERE v = 3", "FLUSH BINARY LOGS", "INSERT INTO t VALUES (9, 9)");
            try (var run = source.run()) {
                source.expect(run, "t", "2|1", "3|2", "9|9");
                source.execute("TRUNCATE t", "INSERT INTO t VALUES (3, 4)");
                source.expect(run, "t", "3|4");
            }
            Damage.assertHarmless(source.staging.cursors().get(0), cursor -> BinlogCursor.parse(cursor, "t"));
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void aTransactionOfManyBlocksIsWholeAcrossTables(Flavor flavor) {
        try (SourceFixture source = new SourceFixture(flavor)) {
            source.execute("CREATE TABLE a (id INT PRIMARY KEY, pad TEXT)", "CREATE TABLE b (id INT PRIMARY KEY)");
            source.declare("a", "id: int, pad: text");
            source.declare("b", "id: int");
            Set<Integer> differences = new HashSet<>();
            source.staging.afterCommit(() -> differences.add(
                    source.staging.table("a").size() - source.staging.table("b").size()));
            try (var run = source.run()) {
                source.awaitCopies(run, 2);
                source.execute(
                        "BEGIN",
                        "INSERT INTO b VALUES (0)",
                        "ROLLBACK",
                        "BEGIN",
                        "INSERT INTO a SELECT i, REPEAT('x', 5000) FROM " + THOUSAND,
                        "INSERT INTO b SELECT id FROM a",
                        "COMMIT");
                run.expect(() -> assertThat(source.staging.table("b")).hasSize(1_000));
            }
            assertThat(differences).containsExactly(0);
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void aCopyGoesOnAfterACrashInTheServersOrderOfKeys(Flavor flavor) {
        try (SourceFixture source = new SourceFixture(flavor)) {
            source.execute(
                    "CREATE TABLE t (n INT, name VARCHAR(9) CHARSET latin1, day DATETIME(3), PRIMARY KEY (name, day))",
                    "INSERT INTO t SELECT i, ELT(i % 4 + 1, 'a', 'B', 'é', 'Z'), '2026-02-03' + INTERVAL i SECOND FROM "
                            + THOUSAND);
            source.declare("t", "key: [day, name], ", "n: int, name: text, day: timestamp", "");
            source.staging.afterCommit(() -> {
                if (!source.staging.history("t").isEmpty()) {
                    throw new CancellationException();
                }
            });
            assertThat(source.run().failure()).isInstanceOf(CancellationException.class);
            assertThat(source.staging.history("t")).hasSizeBetween(1, 999);
            source.staging.afterCommit(() -> {});
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
            }
            assertThat(source.staging.history("t")).hasSize(1_000).doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void tablesAreCopiedUnderAWriterWithNoRowStaleOrDoubled(Flavor flavor) throws SQLException {
        try (SourceFixture source = new SourceFixture(flavor);
                Connection writer = source.database.connect()) {
            source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
                    "INSERT INTO t SELECT i, 0 FROM " + THOUSAND,
                    "CREATE TABLE log (n INT)",
                    "INSERT INTO log SELECT -i FROM " + THOUSAND);
            source.declare("t", "id: int, v: int");
            source.declare("log", "n: int");
            AtomicBoolean copied = new AtomicBoolean();
            CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> {
                try (Statement sql = writer.createStatement()) {
                    for (int n = 0; !copied.get(); n++) {
                        sql.execute("UPDATE t SET v = v + 1 WHERE id % 50 = " + n % 50);
                        sql.execute("INSERT INTO log VALUES (" + n + ")");
                    }
                } catch (SQLException e) {
                    throw new IllegalStateException(e);
                }
            });
            try (var run = source.run()) {
                source.awaitCopies(run, 2);
                copied.set(true);
                writing.join();
                for (String table : List.of("t", "log")) {
                    Set<String> rows = Set.copyOf(source.database.rows("SELECT * FROM " + table));
                    run.expect(() ->
                            assertThat(Set.copyOf(source.staging.table(table))).isEqualTo(rows));
                }
            }
            assertThat(source.staging.history("log")).doesNotHaveDuplicates();
            Map<String, Integer> versions = new HashMap<>();
            for (String row : source.staging.history("t")) {
                String[] values = row.split("\\|", -1);
                assertThat(Integer.parseInt(values[1])).isGreaterThanOrEqualTo(versions.getOrDefault(values[0], 0));
                versions.put(values[0], Integer.valueOf(values[1]));
            }
        }
    }

    @Test
    void aChangeThatIsLoggedButNotYetCommittedAtTheStartIsNotLost() {
        try (SourceFixture source = new SourceFixture(Flavor.MYSQL)) {
            source.execute("CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 0)");
            source.declare("t", "id: int, v: int");
            List<String> before = source.database.rows("SHOW BINARY LOG STATUS");
            source.execute("SET GLOBAL binlog_group_commit_sync_delay = 1000000");
            CompletableFuture<Void> update = CompletableFuture.runAsync(() -> source.execute("UPDATE t SET v = 1"));
            await().pollInterval(Duration.ofMillis(5))
                    .until(() -> !source.database.rows("SHOW BINARY LOG STATUS").equals(before));
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                assertThat(source.staging.history("t")).containsExactly("1|1");
            } finally {
                source.execute("SET GLOBAL binlog_group_commit_sync_delay = 0");
                update.join();
            }
        }
    }

    @Test
    void withNoSnapshotOnlyChangesArriveAndASourceWithNoKeyRejectsAllButInserts() {
        try (SourceFixture source = new SourceFixture(Flavor.MYSQL)) {
            source.execute("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1)");
            source.declare("t", "", "n: int", ", snapshot: false");
            try (var run = source.run()) {
                source.execute("UPDATE t SET n = 2", "TRUNCATE t", "INSERT INTO t VALUES (3)");
                source.expect(run, "t", "3");
                assertThat(source.staging.rejects()).hasSize(2).allMatch(reason -> reason.contains("has no key"));
            }
        }
    }
}
