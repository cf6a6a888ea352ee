package dev.freshet.warehouse.jdbc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The statements that find a table's rows by the pipeline's key, or by its {@link KeyHash} where the table has one. */
final class KeyedRows {
    /** More would have the optimizer give up on the index. */
    private static final int KEYS_PER_LIST = 500;
    /** The server tries each row that it finds against all the terms. */
    private static final int KEYS_PER_DISJUNCTION = 100;

    private final TableSpec spec;
    private final String table;
    private final boolean hashed;
    private final boolean mayBeNull;
    private final boolean unique;
    private final List<String> key;

    KeyedRows(StoredTable stored) {
        this.spec = stored.spec();
        this.table = SqlText.quote(spec.name());
        this.hashed = stored.uniqueKeys().contains(List.of(KeyHash.COLUMN));
        this.key = hashed ? List.of(KeyHash.COLUMN) : spec.key();
        this.mayBeNull = !hashed && Part.keySchema(spec).fields().stream().anyMatch(Field::nullable);
        this.unique = !mayBeNull && stored.isUniqueBy(key);
    }

    /** The columns by which the table finds a row. */
    List<String> key() {
        return key;
    }

    /** Whether a row is sure to collide with the one that has its key. */
    boolean keyIsUnique() {
        return unique;
    }

    /** The rows with all the columns that are written for them. */
    RowPack asStored(RowPack rows) {
        return hashed ? KeyHash.appendTo(rows, spec.key()) : rows;
    }

    /** Runs a statement, given up to its WHERE, for the rows with these keys. The packs may have more columns. */
    void run(JdbcTransaction transaction, String statement, RowPack keys, MultiRowStatements.Execution execution)
            throws SQLException {
        RowPack stored = asStored(keys);
        String head = statement + " WHERE ";
        if (key.size() == 1 && !mayBeNull) {
            Column column = stored.column(key.get(0));
            new MultiRowStatements(head + SqlText.quote(key) + " IN (", ",", ")", KEYS_PER_LIST)
                    .run(transaction, keys.size(), (row, out) -> SqlText.writeLiteral(column, row, out), execution);
        } else {
            new MultiRowStatements(head, " OR ", "", KEYS_PER_DISJUNCTION)
                    .run(transaction, keys.size(), hasKey(stored), execution);
        }
    }

    /** The numbers of the rows whose key is in the table, where it then stays until the transaction ends. */
    BitSet lockPresent(JdbcTransaction transaction, RowPack rows) throws SQLException {
        BitSet present = new BitSet(rows.size());
        MultiRowStatements.runInSlices(
                transaction,
                asStored(rows).causedFrom(0),
                KEYS_PER_DISJUNCTION,
                (slice, out) -> {
                    writeCase(
                            slice, (row, text) -> text.write(Integer.toString(slice.cause(row))), out.write("SELECT "));
                    writeWhere(slice, out.write(" END FROM " + table));
                    out.write(" FOR UPDATE");
                },
                (statement, sql) -> {
                    try (ResultSet found = statement.executeQuery(sql)) {
                        while (found.next()) {
                            present.set(found.getInt(1));
                        }
                    }
                });
        return present;
    }

    /** Updates the rows whose key is in the table. It needs no unique key, but is slower than an INSERT that collides. */
    void update(JdbcTransaction transaction, RowPack rows) throws SQLException {
        MultiRowStatements.runInSlices(
                transaction, asStored(rows), KEYS_PER_DISJUNCTION, this::writeUpdate, MultiRowStatements.UPDATE);
    }

    private void writeUpdate(RowPack stored, ByteWriter out) {
        String lead = "UPDATE " + table + " SET ";
        for (Field field : spec.schema().fields()) {
            String name = SqlText.quote(field.name());
            Column column = stored.column(field.name());
            out.write(lead + name + " = ");
            lead = ", ";
            if (stored.size() == 1) {
                SqlText.writeLiteral(column, 0, out);
            } else {
                writeCase(stored, (row, text) -> SqlText.writeLiteral(column, row, text), out);
                // Among decimal literals alone, the CASE would be a decimal, and could round a double.
                out.write(field.type().kind() == Type.Kind.DOUBLE ? " ELSE " + name + " END" : " END");
            }
        }
        writeWhere(stored, out);
    }

    private void writeCase(RowPack stored, MultiRowStatements.RowText result, ByteWriter out) {
        MultiRowStatements.RowText hasKey = hasKey(stored);
        out.write("CASE");
        for (int row = 0; row < stored.size(); row++) {
            hasKey.write(row, out.write(" WHEN "));
            result.write(row, out.write(" THEN "));
        }
    }

    private void writeWhere(RowPack stored, ByteWriter out) {
        MultiRowStatements.RowText hasKey = hasKey(stored);
        for (int row = 0; row < stored.size(); row++) {
            hasKey.write(row, out.write(row == 0 ? " WHERE " : " OR "));
        }
    }

    private MultiRowStatements.RowText hasKey(RowPack stored) {
        if (key.isEmpty()) {
            return (row, out) -> out.write("TRUE");
        }
        Column[] columns = stored.columns(stored.schema().indexesOf(key));
        byte[][] leads = new byte[columns.length][];
        Arrays.setAll(leads, i -> ((i == 0 ? "" : " AND ") + SqlText.quote(key.get(i)) + " <=> ").getBytes(UTF_8));
        return (row, out) -> {
            for (int i = 0; i < columns.length; i++) {
                SqlText.writeLiteral(columns[i], row, out.write(leads[i]));
            }
        };
    }
}
