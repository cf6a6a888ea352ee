package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Flavor;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NonTransactionalScanTest {
    /** A user who may not lock needs the writer to pause, which it does after this many rows. */
    private static final int BURST = 300;

    @ParameterizedTest
    @CsvSource({
        "MYSQL, MyISAM, true",
        "MYSQL, MyISAM, false",
        "MYSQL, MEMORY, true",
        "MARIADB, MyISAM, true",
        "MARIADB, MyISAM, false",
        "MARIADB, Aria, true"
    })
    void aKeylessTableThatTakesInsertsDuringItsCopyHasEachRowOnce(Flavor flavor, String engine, boolean mayLock) {
        try (SourceFixture source = new SourceFixture(flavor)) {
            String user = source.database.name();
            source.execute(
                    "CREATE TABLE log (n INT) ENGINE = " + engine,
                    "CREATE USER " + user,
                    "GRANT SELECT, REPLICATION CLIENT, REPLICATION SLAVE" + (mayLock ? ", LOCK TABLES" : "")
                            + " ON *.* TO " + user);
            source.declare("log", "", "n: int", ", user: " + user);
            AtomicBoolean copied = new AtomicBoolean();
            CompletableFuture<Integer> written = CompletableFuture.supplyAsync(() -> write(source, copied, mayLock));
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                copied.set(true);
                int last = written.join();
                source.execute("INSERT INTO log VALUES (" + last + ")");
                run.expect(() -> assertThat(source.staging.history("log")).contains("" + last));
                assertThat(source.staging.history("log"))
                        .isEqualTo(IntStream.rangeClosed(0, last)
                                .mapToObj(Integer::toString)
                                .toList());
            } finally {
                copied.set(true);
            }
        }
    }

    private static int write(SourceFixture source, AtomicBoolean copied, boolean restless) {
        try (Connection connection = source.database.connect();
                Statement writer = connection.createStatement()) {
            int rows = 0;
            while (!copied.get()) {
                writer.execute("INSERT INTO log VALUES (" + rows++ + ")");
                if (!restless && rows % BURST == 0) {
                    writer.execute("DO SLEEP(0.1)");
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
