package dev.freshet.warehouse.jdbc.mysql;

import dev.freshet.records.Messages;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.jdbc.dialect.DialectWriter;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTransientException;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes to one table, by {@link LoadData} where it can and by statements of many rows where it cannot. */
final class MysqlWriter implements DialectWriter {
    /** For fewer, the statements that guard a REPLACE cost more than it saves. */
    private static final int FEWEST_REPLACED_ROWS = 256;

    private static final int MOST_SKIPPED_TRIES = 64;

    private final StoredTable stored;
    private final TableSpec spec;
    private final String table;
    private final String definition;
    private final boolean loadable;
    private final KeyedRows keyed;
    /** Whether a row can collide only with the one that has its key, and is sure to. */
    private final boolean uniqueOnlyByKey;
    /** Order matters to triggers and foreign keys, and among keys that the table takes for equal. */
    private final boolean canReorder;

    private final ServerProduct product;
    private final LoadData loadData;
    private final ReplaceGuard replaceGuard;
    /** How many merges do not try to add their rows as new ones, after the last such try has failed. */
    private int skippedTries;

    private int triesLeftToSkip;
    /** Whether rows were changed or removed since the table's definition was last confirmed. */
    private boolean unconfirmed;

    MysqlWriter(JdbcTransaction transaction, StoredTable stored, ServerProduct product, LoadData loadData)
            throws SQLException {
        this.stored = stored;
        this.spec = stored.spec();
        this.table = SqlText.quote(spec.name());
        this.definition = MysqlTables.definition(transaction, spec.name());
        this.loadable = MysqlTables.holdsOnlyUtf8(transaction, spec.name());
        this.keyed = new KeyedRows(stored);
        this.uniqueOnlyByKey = keyed.keyIsUnique() && stored.isUniqueOnlyBy(keyed.key());
        this.canReorder = !stored.rowsAreShared()
                && !keyed.key().isEmpty()
                && stored.foldingKeyColumns().isEmpty();
        this.product = product;
        this.loadData = loadData;
        this.replaceGuard = new ReplaceGuard(stored, keyed.key());
    }

    @Override
    public void delete(JdbcTransaction transaction, RowPack keys) throws SQLException {
        unconfirmed = true;
        keyed.run(transaction, "DELETE FROM " + table, keys, MultiRowStatements.UPDATE);
    }

    @Override
    public void select(JdbcTransaction transaction, String expression, RowPack keys, Consumer<@Nullable String> values)
            throws SQLException {
        keyed.run(transaction, "SELECT DISTINCT " + expression + " FROM " + table, keys, (statement, sql) -> {
            try (ResultSet row = statement.executeQuery(sql)) {
                while (row.next()) {
                    values.accept(row.getString(1));
                }
            }
        });
    }

    @Override
    public void insert(JdbcTransaction transaction, RowPack rows) throws SQLException {
        RowPack sorted = sorted(rows);
        if (!loadable || !loadData.tryLoad(transaction, table, sorted, false)) {
            insertValues(transaction, sorted, "");
        }
    }

    @Override
    public void merge(JdbcTransaction transaction, RowPack rows) throws SQLException {
        if (spec.writes() == TableSpec.Writes.UPSERTS) {
            mergeNew(transaction, rows);
        } else {
            upsert(transaction, rows);
        }
    }

    @Override
    public void mergeNew(JdbcTransaction transaction, RowPack rows) throws SQLException {
        if (!keyed.keyIsUnique() || !tryInsert(transaction, rows)) {
            upsert(transaction, rows);
        }
    }

    @Override
    public void withdraw(JdbcTransaction transaction, RowPack keys) throws SQLException {
        SessionVariables.withoutForeignKeys(transaction, () -> {
            delete(transaction, keys);
            return keys;
        });
    }

    @Override
    public void vacate(JdbcTransaction transaction, RowPack keys) throws SQLException {
        unconfirmed = true;
        UniqueStandIns.LastResort lastResort = stored.rowsAreShared() ? (unusedTransaction, key) -> {} : this::withdraw;
        new UniqueStandIns(spec, keyed, definition, lastResort).vacate(transaction, keys);
    }

    /** A unique key, a column or a trigger that was added a moment ago would make the chosen means destroy data. */
    @Override
    public void confirmUnaltered(JdbcTransaction transaction) throws SQLException {
        if (unconfirmed
                && (!definition.equals(MysqlTables.definition(transaction, spec.name()))
                        || replaceGuard.hasMissedTrigger(transaction))) {
            throw new SQLTransientException("table " + Messages.quote(spec.name()) + " has just been altered");
        }
        unconfirmed = false;
    }

    /** A duplicate key means that the rows are not all new. Each such failure doubles the pause before the next try. */
    private boolean tryInsert(JdbcTransaction transaction, RowPack rows) throws SQLException {
        if (triesLeftToSkip > 0) {
            triesLeftToSkip--;
            return false;
        }
        // A load keeps the rows that it could insert, and a trigger would then see them updated too.
        boolean mayFailInPart = rows.size() >= LoadData.FEWEST_ROWS;
        if (mayFailInPart) {
            transaction.execute("SAVEPOINT freshet_insert");
        }
        try {
            insert(transaction, rows);
            skippedTries = 0;
            return true;
        } catch (SQLDataException | SQLIntegrityConstraintViolationException skippedOrRefused) {
            if (mayFailInPart) {
                transaction.execute("ROLLBACK TO SAVEPOINT freshet_insert");
            }
            skippedTries = Math.min(MOST_SKIPPED_TRIES, 2 * skippedTries + 4);
            triesLeftToSkip = skippedTries;
            return false;
        }
    }

    private void upsert(JdbcTransaction transaction, RowPack rows) throws SQLException {
        unconfirmed = true;
        if (uniqueOnlyByKey) {
            RowPack sorted = sorted(rows);
            boolean worthReplacing = loadable
                    && rows.size() >= FEWEST_REPLACED_ROWS
                    && loadData.obstacle().isEmpty();
            if (!worthReplacing
                    || !replaceGuard.tryRun(transaction, () -> loadData.tryLoad(transaction, table, sorted, true))) {
                updateByCollision(transaction, sorted);
            }
        } else if (!replaceGuard.tryRun(transaction, () -> deleteAndInsert(transaction, rows))) {
            updateAndInsert(transaction, rows);
        }
    }

    private boolean deleteAndInsert(JdbcTransaction transaction, RowPack rows) throws SQLException {
        delete(transaction, rows);
        insert(transaction, rows);
        return true;
    }

    /** Updates go first, and in the given order, since they may free the unique values that later rows take. */
    private void updateAndInsert(JdbcTransaction transaction, RowPack rows) throws SQLException {
        BitSet present = keyed.lockPresent(transaction, rows);
        RowPack updates = rows.select(present.stream().toArray());
        if (keyed.keyIsUnique()) {
            // Should a row collide with another one first, giving that its key fails as a duplicate.
            updateByCollision(transaction, keyed.asStored(updates));
        } else {
            keyed.update(transaction, updates);
        }
        present.flip(0, rows.size());
        insert(transaction, rows.select(present.stream().toArray()));
    }

    private void updateByCollision(JdbcTransaction transaction, RowPack asStored) throws SQLException {
        insertValues(
                transaction, asStored, product.onDuplicateKey(asStored.schema().names()));
    }

    private void insertValues(JdbcTransaction transaction, RowPack asStored, String tail) throws SQLException {
        Column[] columns = asStored.columns().toArray(Column[]::new);
        String head =
                "INSERT INTO " + table + " (" + SqlText.quote(asStored.schema().names()) + ") VALUES (";
        new MultiRowStatements(head, "),(", ")" + tail, Integer.MAX_VALUE)
                .run(transaction, asStored.size(), (row, out) -> SqlText.writeLiterals(columns, row, out));
    }

    /** The rows as they are stored, in the best order that the table allows. */
    private RowPack sorted(RowPack rows) {
        RowPack asStored = keyed.asStored(rows);
        return canReorder ? IndexOrder.sort(asStored, keyed.key().get(0)) : asStored;
    }
}
