package dev.freshet.warehouse.jdbc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import dev.freshet.warehouse.jdbc.dialect.TableWriter;
import dev.freshet.warehouse.jdbc.dialect.Transaction;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes to one table, by {@link LoadData} where it can and by statements of many rows where it cannot. */
final class MysqlWriter implements TableWriter {
    /** More would have the optimizer give up on the index. */
    private static final int KEYS_PER_LIST = 500;
    /** The server tries each row that it finds against all the terms. */
    private static final int KEYS_PER_DISJUNCTION = 100;

    private final TableSpec spec;
    private final String table;
    private final String definition;
    private final boolean loadable;
    private final boolean hashed;
    private final boolean keyMayBeNull;
    private final boolean canMerge;
    private final boolean canReplace;
    /** Order matters to triggers and foreign keys, and among keys that the table takes for equal. */
    private final boolean canReorder;
    /** The columns by which the table finds a row. */
    private final List<String> key;

    private final Product product;
    private final LoadData loadData;
    /** Whether rows that only accumulate have, so far, each had a key of their own. */
    private boolean keysLookNew;
    /** Whether rows were changed or removed since the table's definition was last confirmed. */
    private boolean unconfirmed;

    MysqlWriter(Transaction transaction, StoredTable stored, Product product, LoadData loadData) throws SQLException {
        this.spec = stored.spec();
        this.table = SqlText.quote(spec.name());
        this.definition = MysqlTables.definition(transaction, spec.name());
        this.loadable = MysqlTables.holdsOnlyUtf8(transaction, spec.name());
        this.hashed = stored.uniqueKeys().contains(List.of(KeyHash.COLUMN));
        this.key = hashed ? List.of(KeyHash.COLUMN) : spec.key();
        this.keyMayBeNull = !hashed && Part.keySchema(spec).fields().stream().anyMatch(Field::nullable);
        this.canMerge = !keyMayBeNull && !stored.uniqueKeys().isEmpty() && stored.isUniqueOnlyBy(key);
        this.canReplace = !stored.rowsAreShared();
        this.canReorder =
                canReplace && !key.isEmpty() && stored.foldingKeyColumns().isEmpty();
        this.product = product;
        this.loadData = loadData;
        this.keysLookNew = spec.writes() == TableSpec.Writes.UPSERTS;
    }

    @Override
    public void delete(Transaction transaction, RowPack keys) throws SQLException {
        unconfirmed = true;
        runByKey(transaction, "DELETE", keys, Statements.UPDATE);
    }

    @Override
    public void select(Transaction transaction, String expression, RowPack keys, Consumer<@Nullable String> values)
            throws SQLException {
        runByKey(transaction, "SELECT DISTINCT " + expression, keys, (statement, sql) -> {
            try (ResultSet row = statement.executeQuery(sql)) {
                while (row.next()) {
                    values.accept(row.getString(1));
                }
            }
        });
    }

    @Override
    public void insert(Transaction transaction, RowPack rows) throws SQLException {
        write(transaction, asStored(rows), false);
    }

    @Override
    public boolean canMerge() {
        return canMerge;
    }

    /** REPLACE is twice as fast, but resets the columns that it does not name and sets off cascades. */
    @Override
    public void merge(Transaction transaction, RowPack rows) throws SQLException {
        RowPack stored = asStored(rows);
        if (canReplace && tryAddAsNew(transaction, stored)) {
            return;
        }
        unconfirmed = true;
        if (canReplace) {
            write(transaction, stored, true);
        } else {
            writeValues(
                    transaction,
                    "INSERT",
                    stored,
                    product.onDuplicateKey(spec.schema().names()));
        }
    }

    /** A row that wants a unique value which a later row gives up gets another turn, for as long as that helps. */
    @Override
    public void updatePresent(Transaction transaction, RowPack rows) throws SQLException {
        unconfirmed = true;
        Statements.RowText assignments = terms(rows, spec.schema().names(), " = ", ", ");
        Statements.RowText hasKey = hasKey(asStored(rows));
        List<Integer> waiting = IntStream.range(0, rows.size()).boxed().toList();
        while (!waiting.isEmpty()) {
            List<Integer> blocked = new ArrayList<>();
            for (int row : waiting) {
                try {
                    Statements.runOne(transaction, out -> {
                        assignments.write(row, out.write("UPDATE " + table + " SET "));
                        hasKey.write(row, out.write(" WHERE "));
                    });
                } catch (SQLIntegrityConstraintViolationException e) {
                    // Last first, which settles a whole chain in the next turn.
                    blocked.add(0, row);
                    if (blocked.size() == waiting.size()) {
                        throw e;
                    }
                }
            }
            waiting = blocked;
        }
    }

    @Override
    public void insertAbsent(Transaction transaction, RowPack rows) throws SQLException {
        Statements.RowText hasKey = hasKey(asStored(rows));
        IntStream.Builder absent = IntStream.builder();
        ByteWriter sql = new ByteWriter();
        try (Statement statement = transaction.statement()) {
            for (int row = 0; row < rows.size(); row++) {
                hasKey.write(row, sql.clear().write("SELECT 1 FROM " + table + " WHERE "));
                try (ResultSet found = statement.executeQuery(sql.toString())) {
                    if (!found.next()) {
                        absent.add(row);
                    }
                }
            }
        }
        insert(transaction, rows.select(absent.build().toArray()));
    }

    /** A unique key or a column added a moment ago would make the means chosen at the inspection destroy data. */
    @Override
    public void confirmUnaltered(Transaction transaction) throws SQLException {
        if (unconfirmed && !definition.equals(MysqlTables.definition(transaction, spec.name()))) {
            throw new SQLTransientException("table " + Messages.quote(spec.name()) + " has just been altered");
        }
        unconfirmed = false;
    }

    /** Adding is a tenth faster than REPLACE, and harms no row. Where it fails, REPLACE mends that and serves from then on. */
    private boolean tryAddAsNew(Transaction transaction, RowPack rows) throws SQLException {
        try {
            if (keysLookNew) {
                write(transaction, rows, false);
            }
        } catch (SQLDataException | SQLIntegrityConstraintViolationException skippedOrRefused) {
            keysLookNew = false;
        }
        return keysLookNew;
    }

    private void runByKey(Transaction transaction, String verb, RowPack keys, Statements.Execution execution)
            throws SQLException {
        RowPack stored = hashed ? KeyHash.of(keys) : keys;
        String head = verb + " FROM " + table + " WHERE ";
        if (key.size() == 1 && !keyMayBeNull) {
            Column column = stored.column(0);
            new Statements(head + SqlText.quote(key) + " IN (", ",", ")", KEYS_PER_LIST)
                    .run(transaction, keys.size(), (row, out) -> SqlText.writeLiteral(column, row, out), execution);
        } else {
            new Statements(head, " OR ", "", KEYS_PER_DISJUNCTION)
                    .run(transaction, keys.size(), hasKey(stored), execution);
        }
    }

    private void write(Transaction transaction, RowPack given, boolean replace) throws SQLException {
        RowPack rows = canReorder ? KeyOrder.sort(given, key.get(0)) : given;
        if (!loadable || !loadData.tryLoad(transaction, table, rows, replace)) {
            writeValues(transaction, replace ? "REPLACE" : "INSERT", rows, "");
        }
    }

    private void writeValues(Transaction transaction, String verb, RowPack rows, String tail) throws SQLException {
        Column[] columns = rows.columns().toArray(Column[]::new);
        String head =
                verb + " INTO " + table + " (" + SqlText.quote(rows.schema().names()) + ") VALUES (";
        new Statements(head, "),(", ")" + tail, Integer.MAX_VALUE)
                .run(transaction, rows.size(), (row, out) -> SqlText.writeLiterals(columns, row, out));
    }

    private RowPack asStored(RowPack rows) {
        return hashed ? KeyHash.appendTo(rows, spec.key()) : rows;
    }

    private Statements.RowText hasKey(RowPack stored) {
        return key.isEmpty() ? (row, out) -> out.write("TRUE") : terms(stored, key, " <=> ", " AND ");
    }

    /** Each named column, the operator, and the row's value. */
    private static Statements.RowText terms(RowPack rows, List<String> names, String operator, String separator) {
        Column[] columns = rows.columns(rows.schema().indexesOf(names));
        byte[][] leads = new byte[columns.length][];
        Arrays.setAll(leads, i -> ((i == 0 ? "" : separator) + SqlText.quote(names.get(i)) + operator).getBytes(UTF_8));
        return (row, out) -> {
            for (int i = 0; i < columns.length; i++) {
                SqlText.writeLiteral(columns[i], row, out.write(leads[i]));
            }
        };
    }
}
