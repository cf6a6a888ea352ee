package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Flavor;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** A table with no key, on a MySQL that never has an instant with no commit under way. */
class BusyServerTest {
    private static final String WAITING_LOCKS = "SELECT info FROM information_schema.processlist"
            + " WHERE info LIKE 'LOCK TABLES%' AND state LIKE 'Waiting for table%'";

    @Test
    void theCopyBeginsUnderALockThatNeedsItsGrantAndIsGivenBackAtOnce() throws SQLException {
        try (SourceFixture source = new SourceFixture(Flavor.MYSQL);
                Connection committing = source.database.connect();
                Statement commit = committing.createStatement();
                Connection writing = source.database.connect();
                Statement writer = writing.createStatement()) {
            source.execute(
                    "CREATE TABLE log (n INT)",
                    "INSERT INTO log VALUES (1)",
                    "CREATE USER copier",
                    "GRANT SELECT, REPLICATION CLIENT, REPLICATION SLAVE ON *.* TO copier");
            source.declare("log", "", "n: int", ", user: copier");
            // From here on, the server counts this session as a transaction that is being committed.
            commit.execute("SET gtid_next = ANONYMOUS");
            assertThat(source.run().failure()).hasMessageContainingAll("log", "LOCK TABLES; grant that");
            assertThat(source.staging.history("log")).isEmpty();

            source.execute("GRANT LOCK TABLES ON *.* TO copier");
            writer.execute("BEGIN");
            writer.execute("INSERT INTO log VALUES (2)");
            try (var run = source.run()) {
                run.expect(() -> assertThat(source.database.rows(WAITING_LOCKS)).isNotEmpty());
                writer.execute("COMMIT");
                // This waits for the lock, so it falls just after the snapshot.
                writer.execute("INSERT INTO log VALUES (3)");
                source.expect(run, "log", "1", "2", "3");
            }
            assertThat(source.staging.history("log")).containsExactly("1", "2", "3");
        }
    }
}
