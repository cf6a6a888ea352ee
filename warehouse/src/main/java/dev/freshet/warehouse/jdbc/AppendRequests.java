package dev.freshet.warehouse.jdbc;

import dev.freshet.records.bytes.Digest;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;

/** Remembers clients' requests to open tables, so that a repeated one is known for at least 30 days. */
final class AppendRequests {
    private static final int KEPT_DAYS = 30;

    /** One of 65,536 ranges of the key. Hashes fall on all alike, so each request sweeps its own, and none scans all. */
    private static final int RANGE_DIGITS = 4;

    private AppendRequests() {}

    /** Records a request, unless it is on record already. */
    static boolean note(WarehouseDatabase database, JdbcTransaction transaction, TableSpec table, String requestId)
            throws SQLException {
        String hash = Digest.hex(requestId);
        if (transaction.any(
                "SELECT 1 FROM freshet_requests WHERE table_name = ? AND request_hash = ?"
                        + database.sql().lockingClause(),
                table.name(),
                hash)) {
            return false;
        }
        String range = hash.substring(0, RANGE_DIGITS);
        transaction.update(
                "DELETE FROM freshet_requests WHERE table_name = ? AND request_hash BETWEEN ? AND ?"
                        + " AND received_at < " + database.sql().daysAgo(KEPT_DAYS),
                table.name(),
                range,
                range + "g");
        transaction.update("INSERT INTO freshet_requests VALUES (?, ?, now())", table.name(), hash);
        return true;
    }
}
