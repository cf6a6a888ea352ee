package dev.freshet.warehouse.jdbc.mysql;

import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether rows may be updated by deleting and inserting them, as {@code LOAD DATA ... REPLACE} does, which is
 * the fastest way. The server hides the foreign keys of tables that the user cannot read, and triggers from a user
 * without {@code TRIGGER}, so finding none proves nothing. It is safe only where all of this holds:
 *
 * <ul>
 *   <li>The table has no column of others.
 *   <li>The user would see its triggers, and it has none.
 *   <li>It has no foreign key of its own, so foreign keys can be switched off meanwhile, and none cascades.
 *   <li>Only its key's columns are indexed. A foreign key needs an index, so what any points at comes back unchanged.
 * </ul>
 */
final class ReplaceGuard {
    private final StoredTable stored;
    private final List<String> key;
    private @Nullable Boolean safe;
    private boolean unconfirmed;

    ReplaceGuard(StoredTable stored, List<String> key) {
        this.stored = stored;
        this.key = key;
    }

    /** Runs the statements that replace rows if that is safe, and returns whether they did. */
    boolean tryRun(JdbcTransaction transaction, SessionVariables.Work<Boolean> replacing) throws SQLException {
        if (safe == null) {
            safe = isSafe(transaction);
        }
        unconfirmed |= safe;
        return safe && SessionVariables.withoutForeignKeys(transaction, replacing);
    }

    /** Whether rows were replaced since the last call, under a trigger that is newer than the decision. */
    boolean hasMissedTrigger(JdbcTransaction transaction) throws SQLException {
        boolean missed = unconfirmed
                && MysqlTables.hasTriggers(transaction, stored.spec().name());
        unconfirmed = missed;
        return missed;
    }

    private boolean isSafe(JdbcTransaction transaction) throws SQLException {
        String table = stored.spec().name();
        Set<String> unchanging = StoredTable.inAnyCase(
                Stream.concat(key.stream(), stored.spec().key().stream()).toList());
        return !stored.rowsAreShared()
                && stored.foldingKeyColumns().isEmpty()
                && unchanging.containsAll(MysqlTables.indexedColumns(transaction, table))
                && MysqlTables.parents(transaction, table).isEmpty()
                && PrivilegeProbe.seesTriggers(transaction, table);
    }
}
