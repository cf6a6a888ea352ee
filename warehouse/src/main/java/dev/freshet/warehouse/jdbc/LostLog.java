package dev.freshet.warehouse.jdbc;

import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.WarehouseSettings;
import dev.freshet.warehouse.jdbc.dialect.Database;
import dev.freshet.warehouse.jdbc.dialect.Transaction;
import java.sql.SQLException;
import java.util.List;

/** What a warehouse remembers of a pipeline's log, when the data folder that held it is gone. */
public final class LostLog implements AutoCloseable {
    private final Database database;
    private final String pipeline;

    public LostLog(WarehouseSettings settings, boolean writable) {
        this.database = Dialects.open(settings, writable);
        this.pipeline = settings.pipeline();
    }

    /** Each group's fence and position; none if the pipeline has never been here. */
    public List<String> standing() {
        try (Transaction transaction = database.begin()) {
            List<String> standing = standing(transaction, "");
            transaction.commit();
            return standing;
        } catch (SQLException e) {
            throw Failures.of(database, e, WarehouseException.Kind.FATAL);
        }
    }

    /** Whether any group of the pipeline has ever committed a position here. */
    public boolean hasLoaded() {
        return standing().stream().anyMatch(group -> !group.endsWith(" 0"));
    }

    /** Frees the pipeline's tables for another log, unless the groups have moved since they stood so. */
    public void forget(List<String> standing) {
        try (Transaction transaction = database.begin()) {
            if (!standing(transaction, database.sql().lockingClause()).equals(standing)) {
                throw Failures.fatal("a service is loading pipeline " + pipeline
                        + " from another data folder; pass that as --data-dir");
            }
            if (!standing.isEmpty()) {
                transaction.update("DELETE FROM freshet_positions WHERE pipeline = ?", pipeline);
                transaction.update("DELETE FROM freshet_tables WHERE pipeline = ?", pipeline);
                transaction.update(
                        "UPDATE freshet_rejects SET status = 'final' WHERE pipeline = ? AND status = 'open'", pipeline);
            }
            transaction.commit();
        } catch (SQLException e) {
            throw Failures.of(database, e, WarehouseException.Kind.FATAL);
        }
    }

    /** Puts on record that the rows of these tables are the pipeline's own again. */
    public void reclaim(List<String> tables) {
        try (Transaction transaction = database.begin()) {
            for (String table : tables) {
                transaction.update(
                        "UPDATE freshet_tables SET holds_rows = TRUE WHERE pipeline = ? AND table_name = ?",
                        pipeline,
                        table);
            }
            transaction.commit();
        } catch (SQLException e) {
            throw Failures.of(database, e, WarehouseException.Kind.FATAL);
        }
    }

    @Override
    public void close() {
        database.close();
    }

    private List<String> standing(Transaction transaction, String locking) throws SQLException {
        return !new Catalog(database, pipeline).isInstalled(transaction)
                ? List.of()
                : transaction.list(
                        "SELECT fence, position FROM freshet_positions WHERE pipeline = ? ORDER BY commit_group"
                                + locking,
                        row -> row.getLong(1) + " " + row.getLong(2),
                        pipeline);
    }
}
