package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.RandomMigrations;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class AgentTest {
    private static final String FILES = """
            name: shop
            sources:
              sales: {tail: "in/*.csv", columns: {id: int}}
            tables:
              sales: {from: sales}
            """;

    /** The entries come first, so only the lookup can say that the accounts must be copied before them. */
    private static final String BANK = """
            name: bank
            sources:
              entries:
                key: [id]
                columns: {id: int, account: int, amount: "decimal(12,2)"}
                mysql: {url: "$URL"}
              accounts:
                key: [id]
                columns: {id: int, owner: text, balance: "decimal(12,2)"}
                mysql: {url: "$URL"}
              audit:
                columns: {step: int, note: text}
                mysql: {url: "$URL"}
            steps:
              owned: {from: entries, lookup: {in: accounts, match: {account: id}, take: [owner]}}
            tables:
              entries: {from: owned}
              accounts: {from: accounts}
              audit: {from: audit}
            """;

    private static final String MIGRATED = """
            name: shop
            sources:
              t: {key: [id], columns: {%s}, mysql: {url: "$URL"}}
              log: {columns: {%s}, mysql: {url: "$URL"}}
            tables:
              t: {from: t}
              log: {from: log}
            """;

    private static final int ACCOUNTS = 5_000;
    /** Half of them from the start of the copies, and half after their end. Each costs a JVM. */
    private static final int KILLS = Integer.getInteger("freshet.kills", 2);

    @TempDir
    private static Path shop;

    private static String shopAddress;
    private static FreshetProcess shopAgent;

    @TempDir
    private Path folder;

    /** An agent takes seconds to say that its service is down, so this one starts early and waits beside other tests. */
    @BeforeAll
    static void startAnAgentWithNoService() throws IOException {
        Path pipeline = Files.writeString(shop.resolve("shop.yaml"), FILES);
        Files.writeString(Files.createDirectory(shop.resolve("in")).resolve("a.csv"), "id\n1\n");
        shopAddress = FreshetProcess.freeAddress();
        shopAgent = new FreshetProcess(shop, Freshet.class, "agent", pipeline, "--to", shopAddress);
    }

    @AfterAll
    static void killIt() {
        shopAgent.close();
    }

    @Test
    void itWaitsForAServiceThatIsDownAndStopsCleanly() throws Exception {
        Path pipeline = shop.resolve("shop.yaml");
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(
                        () -> assertThat(shopAgent.output()).contains("cannot reach the staging area", "ready: "));
        for (String expected : List.of("1", "2")) {
            try (Serving service = new Serving("run", pipeline, "--listen", shopAddress)) {
                awaitRows(pipeline, "select count(*) from sales", List.of(expected));
            }
            Files.writeString(shop.resolve("in/a.csv"), "2\n", StandardOpenOption.APPEND);
        }
        assertThat(shopAgent.terminate()).as(shopAgent.output()).isZero();
    }

    @Test
    void whatCannotBeFollowedIsNamedAtOnce() throws IOException {
        Path pipeline = Files.writeString(folder.resolve("shop.yaml"), FILES);
        assertThat(Invocation.of("agent", pipeline, "--source", "sale").failedWith(2))
                .contains("did you mean \"sales\"");
        Files.writeString(pipeline, FILES.replace("in/*.csv", "in/[a.csv"));
        assertThat(Invocation.of("agent", pipeline).failedWith(2)).contains("shop.yaml:3:", "not a pattern");
        Files.writeString(pipeline, FILES.replace("tail: \"in/*.csv\",", ""));
        assertThat(Invocation.of("agent", pipeline).failedWith(2)).contains("no live source");
        String url = "jdbc:mysql://" + FreshetProcess.freeAddress() + "/bank?password=hush";
        Files.writeString(pipeline, BANK.replace("$URL", url));
        assertThat(Invocation.of("agent", pipeline).failedWith(1))
                .contains("out of reach")
                .doesNotContain("hush");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kafka: {brokers: "${UNSET}", topic: t, time_units: {sold_at: milis}}    | did you mean "millis"
            kafka: {brokers: "${UNSET}", topic: t, time_units: {sold_ta: millis}}   | did you mean "sold_at"
            kafka: {brokers: "${UNSET}", topic: t, time_unit: {sold_at: millis}}    | did you mean "time_units"
            kafka: {brokers: "${UNSET}", topic: t, start: "${UNSET:-lastest}"}      | did you mean "latest"
            mysql: {url: "${UNSET}", snapshot: flase}                               | neither true nor false
            mysql: {url: "jdbc:postgresql://127.0.0.1/shop"}                        | jdbc:mysql://HOST
            tail: "in/[a.csv"                                                       | not a pattern
            spool: raw                                                              | a copybook or widths
            kafka: {brokers: b, topic: t, time_units: {sold_at: "${UNSET}"}}        |
            mysql: {url: "${UNSET}", snapshot: "${UNSET}"}                          |
            """)
    void validateFindsWhatWouldStopTheAgentAndNeedsNoneOfItsVariables(String live, String finding) throws IOException {
        Path pipeline = Files.writeString(
                folder.resolve("shop.yaml"),
                FILES.replace("tail: \"in/*.csv\"", live).replace("id: int", "sold_at: instant"));
        Invocation validate = Invocation.of("validate", pipeline);
        if (finding == null) {
            assertThat(validate.out()).as(validate.err()).contains("is valid");
        } else {
            assertThat(validate.failedWith(2)).contains("shop.yaml:3:", finding);
        }
    }

    @Test
    void aRandomWorkloadArrivesWholeThoughTheAgentIsKilledAtRandom() throws Exception {
        try (TestDatabase source = DatabaseServer.sharedWithBinlog(Flavor.MYSQL).newDatabase()) {
            source.execute(
                    "CREATE TABLE accounts (id INT PRIMARY KEY, owner VARCHAR(20), balance DECIMAL(12,2))",
                    "CREATE TABLE entries (id INT PRIMARY KEY, account INT, amount DECIMAL(12,2))",
                    "CREATE TABLE audit (step INT, note MEDIUMTEXT)",
                    "SET cte_max_recursion_depth = " + ACCOUNTS,
                    "INSERT INTO accounts WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < "
                            + ACCOUNTS + ") SELECT i, CONCAT('owner ', i), 0 FROM n",
                    "INSERT INTO entries SELECT -id, id, 0 FROM accounts",
                    // One transaction that is larger than what the agent keeps in memory.
                    "INSERT INTO audit SELECT -id, REPEAT('x', 100000) FROM accounts LIMIT 150");
            Path pipeline = Files.writeString(folder.resolve("bank.yaml"), BANK.replace("$URL", source.url()));
            try (Serving service = new Serving("run", pipeline, "--listen", "127.0.0.1:0");
                    Connection writer = source.connect()) {
                Workload workload = new Workload(writer, new Random(6));
                CompletableFuture<Void> working =
                        CompletableFuture.runAsync(workload, task -> new Thread(task).start());
                Random kills = new Random(6);
                for (int kill = 0; kill < KILLS; kill++) {
                    try (FreshetProcess agent = FreshetProcess.serving(folder, "agent", pipeline)) {
                        if (kill == KILLS / 2) {
                            awaitRows(pipeline, "select count(*) > 0 from audit", List.of("true"));
                        }
                        int step = workload.steps.get() + kills.nextInt(40);
                        await().atMost(Duration.ofMinutes(1))
                                .pollInterval(Duration.ofMillis(5))
                                .until(() -> workload.steps.get() > step || working.isDone());
                    }
                }
                try (Serving agent = new Serving("agent", pipeline)) {
                    String books = "select (select sum(balance) from accounts) - (select sum(amount) from entries)";
                    for (int look = 0; look < 10; look++) {
                        assertThat(Invocation.rows(pipeline, books)).containsExactly("0.00");
                    }
                    workload.stop.set(true);
                    working.join();
                    for (String query : List.of(
                            "select step, length(note) from audit order by step",
                            "select id, owner, balance from accounts order by id",
                            "select id, account, amount from entries order by id")) {
                        awaitEqual(pipeline, source, query);
                    }
                }
                assertThat(Invocation.rows(pipeline, "select reason from freshet_rejects"))
                        .isEmpty();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void randomMigrationsArriveThoughTheAgentIsKilledAtRandom(Flavor flavor) throws IOException {
        try (TestDatabase source = DatabaseServer.sharedWithBinlog(flavor).newDatabase()) {
            Random random =
                    new Random(Long.getLong("freshet.seed", 6) + flavor.name().length());
            RandomMigrations migrations = new RandomMigrations(source, random.nextLong());
            Path pipeline = Files.writeString(
                    folder.resolve("shop.yaml"),
                    MIGRATED.formatted(RandomMigrations.KEYED_COLUMNS, RandomMigrations.KEYLESS_COLUMNS)
                            .replace("$URL", source.url()));
            try (Serving service = new Serving("run", pipeline, "--listen", "127.0.0.1:0")) {
                for (int kill = 0; kill < KILLS / 2; kill++) {
                    try (FreshetProcess agent = FreshetProcess.serving(folder, "agent", pipeline)) {
                        IntStream.range(0, 8 + random.nextInt(8)).forEach(step -> migrations.step());
                    }
                    IntStream.range(0, 4 + random.nextInt(8)).forEach(step -> migrations.step());
                }
                try (Serving agent = new Serving("agent", pipeline)) {
                    awaitEqual(pipeline, source, RandomMigrations.KEYED_QUERY);
                    awaitEqual(pipeline, source, RandomMigrations.KEYLESS_QUERY);
                }
                assertThat(Invocation.rows(pipeline, "select reason from freshet_rejects"))
                        .isEmpty();
                migrations.dropFollowedColumn();
                assertThat(Invocation.of("agent", pipeline).failedWith(1)).contains("has no column \"b\"");
            }
        }
    }

    @Test
    void aSecondCopyComesBeforeItsLookupsAndKeepsTheKeysOfRowsThatItRejects() throws IOException {
        try (TestDatabase source =
                DatabaseServer.sharedWithBinlog(Flavor.MARIADB).newDatabase()) {
            source.execute(
                    "CREATE TABLE accounts (id INT PRIMARY KEY, owner VARCHAR(20), balance DECIMAL(12,2))",
                    "CREATE TABLE entries (id INT PRIMARY KEY, account INT, amount DECIMAL(12,2))",
                    "CREATE TABLE audit (step INT, note TEXT)",
                    "INSERT INTO accounts VALUES (1, 'Ann', 1), (2, 'Bo', 2)",
                    "INSERT INTO audit VALUES (0, 'opened')");
            Path pipeline = Files.writeString(folder.resolve("bank.yaml"), BANK.replace("$URL", source.url()));
            try (Serving service = new Serving("run", pipeline, "--listen", "127.0.0.1:0")) {
                try (Serving agent = new Serving("agent", pipeline)) {
                    awaitRows(pipeline, "select step from audit", List.of("0"));
                }
                source.execute(
                        "ALTER TABLE accounts MODIFY balance TEXT",
                        "UPDATE accounts SET balance = 'closed' WHERE id = 1",
                        "DELETE FROM accounts WHERE id = 2",
                        "INSERT INTO accounts VALUES (3, 'Cy', '3')",
                        "INSERT INTO entries VALUES (1, 3, 3)",
                        // More rows than a block holds are logged, and then taken back.
                        "BEGIN",
                        "INSERT INTO audit SELECT seq, REPEAT('x', 200) FROM seq_1_to_20000",
                        "CREATE TEMPORARY TABLE scratch (n INT)",
                        "ROLLBACK",
                        "INSERT INTO audit VALUES (1, 'migrated')");
                try (Serving agent = new Serving("agent", pipeline)) {
                    awaitRows(pipeline, "select step from audit order by step", List.of("0", "1"));
                    awaitRows(pipeline, "select id, owner from entries", List.of("1,Cy"));
                    awaitRows(pipeline, "select id, balance from accounts order by id", List.of("1,1.00", "3,3.00"));
                    assertThat(Invocation.rows(pipeline, "select reason from freshet_rejects"))
                            .singleElement()
                            .asString()
                            .contains("balance");
                    assertThat(Invocation.of("status", pipeline).out()).containsOnlyOnce("=binlog");
                }
            }
        }
    }

    private static void awaitEqual(Path pipeline, TestDatabase source, String query) {
        awaitRows(
                pipeline,
                query,
                source.rows(query).stream().map(row -> row.replace('|', ',')).toList());
    }

    private static void awaitRows(Path pipeline, String query, List<String> expected) {
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .untilAsserted(
                        () -> assertThat(Invocation.rows(pipeline, query)).isEqualTo(expected));
    }

    /** Transactions over three tables, after each of which the balances add up to the entries. */
    private static final class Workload implements Runnable {
        final AtomicInteger steps = new AtomicInteger();
        final AtomicBoolean stop = new AtomicBoolean();
        private final Connection connection;
        private final Random random;

        Workload(Connection connection, Random random) {
            this.connection = connection;
            this.random = random;
        }

        @Override
        public void run() {
            try (Statement sql = connection.createStatement()) {
                while (!stop.get()) {
                    int step = steps.incrementAndGet();
                    int account = 1 + random.nextInt(ACCOUNTS);
                    String old = " WHERE id = " + (random.nextBoolean() ? -account : random.nextInt(step));
                    String amount =
                            BigDecimal.valueOf(random.nextInt(100_000), 2).toString();
                    sql.execute("BEGIN");
                    sql.execute("INSERT INTO entries VALUES (" + step + ", " + account + ", " + amount + ")");
                    sql.execute("UPDATE accounts SET balance = balance + " + amount + " WHERE id = " + account);
                    if (random.nextBoolean()) {
                        sql.execute("UPDATE entries SET id = " + (-ACCOUNTS - step) + old);
                    } else {
                        sql.execute(
                                "UPDATE accounts SET balance = balance - (SELECT COALESCE(SUM(amount), 0) FROM entries"
                                        + old + ") WHERE id = " + account);
                        sql.execute("DELETE FROM entries" + old);
                    }
                    sql.execute("INSERT INTO audit VALUES (" + step + ", 'booked')");
                    sql.execute(random.nextInt(10) == 0 ? "ROLLBACK" : "COMMIT");
                    sql.execute(random.nextInt(200) == 0 ? "FLUSH BINARY LOGS" : "DO SLEEP(0.002)");
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
