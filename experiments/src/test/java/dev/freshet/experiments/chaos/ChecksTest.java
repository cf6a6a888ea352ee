package dev.freshet.experiments.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The experiment's checks can fail. */
class ChecksTest {
    @Test
    void aLostRowAndADoubledOneDoNotCancelOut() {
        assertThat(WarehouseAudit.compare(List.of("a", "b", "c"), List.of("c", "a", "b")))
                .isEqualTo(new WarehouseAudit(3, 0, 0));
        assertThat(WarehouseAudit.compare(List.of("a", "b", "c"), List.of("a", "b", "b")))
                .isEqualTo(new WarehouseAudit(3, 1, 1));
    }

    @Test
    void theReaderNoticesAnyTableThatIsOutOfStep() {
        List<String> tables = List.of("sale", "sale_total", "till", "account", "account_total");
        try (TestDatabase database = DatabaseServer.shared().newDatabase()) {
            database.execute(
                    "create table sale as select 0 till, 7 amount",
                    "create table sale_total as select 0 till, 1 sales, 7 amount",
                    "create table till as select 0 till, 1 sales",
                    "create table account as select 0 till, 5 balance",
                    "create table account_total as select 0 till, 1 accounts, 5 balance");
            assertThat(failures(database)).isZero();
            for (String table : tables) {
                database.execute("update " + table + " set till = 1");
                assertThat(failures(database)).as(table).isPositive();
                database.execute("update " + table + " set till = 0");
            }
        }
    }

    private static long failures(TestDatabase database) {
        try (ConsistencyReader reader = new ConsistencyReader(database)) {
            reader.check();
            return reader.failures();
        }
    }
}
