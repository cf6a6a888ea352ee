package dev.freshet.warehouse.jdbc.duckdb;

import static java.util.stream.Collectors.joining;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.jdbc.dialect.DialectWriter;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.StoredColumn;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Writes through DuckDB's Appender: new rows straight into the table, and all else into a temporary table that one
 * statement then joins with it. Here, unlike in MySQL, a temporary table comes and goes inside the transaction.
 */
final class DuckWriter implements DialectWriter {
    private static final String STAGE = "freshet_stage";
    private static final String PRESENT = "freshet_present";
    private static final String WHEN_ABSENT = " WHEN NOT MATCHED THEN INSERT BY NAME";
    private static final int SHORT_DIGITS = 4;
    private static final int INT_DIGITS = 9;

    private final StoredTable stored;
    private final TableSpec spec;
    private final boolean uniqueOnlyByKey;
    private final boolean takesRowsAsTheyAre;
    private final String table;
    private final String mergeInto;
    private final String whenPresent;

    DuckWriter(StoredTable stored) {
        this.stored = stored;
        spec = stored.spec();
        uniqueOnlyByKey = stored.isUniqueOnlyBy(spec.key());
        takesRowsAsTheyAre = hasExactly(stored.columns(), spec.schema().fields());
        table = DuckTables.quote(spec.name());
        mergeInto = "MERGE INTO " + table + " AS stored USING " + STAGE + " AS staged ON " + sameKey(spec);
        whenPresent = whenPresent(stored);
    }

    @Override
    public void delete(JdbcTransaction transaction, RowPack keys) throws SQLException {
        if (spec.key().isEmpty()) {
            transaction.execute("DELETE FROM " + table);
        } else {
            throughStage(transaction, Part.keySchema(spec), keys, deleteStaged());
        }
    }

    @Override
    public void select(JdbcTransaction transaction, String expression, RowPack keys, Consumer<@Nullable String> values)
            throws SQLException {
        String query = "SELECT DISTINCT " + expression + " FROM " + table + " AS stored";
        if (!spec.key().isEmpty()) {
            stage(transaction, Part.keySchema(spec), keys);
            query += " SEMI JOIN " + STAGE + " AS staged ON " + sameKey(spec);
        }
        try (Statement statement = transaction.statement();
                ResultSet row = statement.executeQuery(query)) {
            while (row.next()) {
                values.accept(row.getString(1));
            }
        }
    }

    @Override
    public void insert(JdbcTransaction transaction, RowPack rows) throws SQLException {
        if (takesRowsAsTheyAre) {
            append(duckdb(transaction).createAppender(spec.name()), spec.schema(), rows);
            // The Appender can swallow an error that has doomed the transaction, and so can COMMIT. A statement cannot.
            transaction.execute("SELECT 1");
        } else {
            throughStage(transaction, spec.schema(), rows, "INSERT INTO " + table + " BY NAME FROM " + STAGE);
        }
    }

    /** Where there are other unique keys, the old versions go first, so that their values can move in any pattern. */
    @Override
    public void merge(JdbcTransaction transaction, RowPack rows) throws SQLException {
        stage(transaction, spec.schema(), rows);
        if (uniqueOnlyByKey) {
            transaction.execute(mergeInto + whenPresent + WHEN_ABSENT);
            return;
        } else if (stored.hasDependants()) {
            transaction.execute(mergeInto + whenPresent);
        } else {
            reinsertPresent(transaction);
        }
        transaction.execute(mergeInto + WHEN_ABSENT);
    }

    /** DuckDB's foreign keys have no actions. */
    @Override
    public void withdraw(JdbcTransaction transaction, RowPack keys) throws SQLException {
        delete(transaction, keys);
    }

    @Override
    public void vacate(JdbcTransaction transaction, RowPack keys) throws SQLException {
        if (!stored.rowsAreShared()) {
            delete(transaction, keys);
        }
    }

    /** No other process can open the file, and queries only read. */
    @Override
    public void confirmUnaltered(JdbcTransaction transaction) {}

    /** Deletes the rows that have a staged key, and inserts their new versions with what others have put in them. */
    private void reinsertPresent(JdbcTransaction transaction) throws SQLException {
        String others = stored.columnsOfOthers().stream()
                .map(name -> ", stored." + DuckTables.quote(name))
                .collect(joining());
        transaction.execute("CREATE OR REPLACE TEMPORARY TABLE " + PRESENT + " AS SELECT staged.*" + others + " FROM "
                + STAGE + " AS staged JOIN " + table + " AS stored ON " + sameKey(spec));
        transaction.execute(deleteStaged());
        transaction.execute("INSERT INTO " + table + " BY NAME FROM " + PRESENT);
    }

    private String deleteStaged() {
        return "DELETE FROM " + table + " AS stored USING " + STAGE + " AS staged WHERE " + sameKey(spec);
    }

    private static void throughStage(JdbcTransaction transaction, Schema schema, RowPack rows, String statement)
            throws SQLException {
        stage(transaction, schema, rows);
        transaction.execute(statement);
    }

    private static void stage(JdbcTransaction transaction, Schema schema, RowPack rows) throws SQLException {
        transaction.execute(schema.fields().stream()
                .map(field -> DuckTables.quote(field.name()) + " " + DuckTables.typeOf(field.type()))
                .collect(joining(", ", "CREATE OR REPLACE TEMPORARY TABLE " + STAGE + " (", ")")));
        append(duckdb(transaction).createAppender("temp", "main", STAGE), schema, rows);
    }

    /** The appender is closed before any rollback, after which it would commit its rows by itself. */
    private static void append(DuckDBAppender appender, Schema schema, RowPack rows) throws SQLException {
        try (appender) {
            Column[] columns = rows.columns().toArray(Column[]::new);
            Type[] types = schema.fields().stream().map(Field::type).toArray(Type[]::new);
            for (int row = 0; row < rows.size(); row++) {
                appender.beginRow();
                for (int i = 0; i < columns.length; i++) {
                    append(appender, types[i], columns[i], row);
                }
                appender.endRow();
            }
            appender.flush();
        }
    }

    private static DuckDBAppender append(DuckDBAppender appender, Type type, Column column, int row)
            throws SQLException {
        if (column.isNull(row)) {
            return appender.appendNull();
        }
        return switch (type.kind()) {
            case BOOLEAN -> appender.append(column.getBoolean(row));
            case INT -> appender.append((int) column.getLong(row));
            case BIGINT -> appender.append(column.getLong(row));
            case DECIMAL -> appendDecimal(appender, type.precision(), column, row);
            case DOUBLE -> appender.append(column.getDouble(row));
            case VARCHAR, TEXT, BYTES, JSON ->
                appender.append(Arrays.copyOfRange(column.bytes(), column.start(row), column.end(row)));
            case DATE -> appender.appendEpochDays((int) column.getLong(row));
            case TIMESTAMP, INSTANT -> appender.appendEpochMicros(column.getLong(row));
        };
    }

    /** DuckDB holds the unscaled value in the narrowest integer that has room for the type's digits. */
    private static DuckDBAppender appendDecimal(DuckDBAppender appender, int digits, Column column, int row)
            throws SQLException {
        long unscaled = column.getLong(row);
        if (digits <= SHORT_DIGITS) {
            return appender.appendDecimal((short) unscaled);
        } else if (digits <= INT_DIGITS) {
            return appender.appendDecimal((int) unscaled);
        } else if (digits <= Decimals.LONG_DIGITS) {
            return appender.appendDecimal(unscaled);
        } else if (!column.isWide(row)) {
            return appender.appendDecimal(unscaled, unscaled >> (Long.SIZE - 1));
        }
        BigInteger wide = column.getUnscaled(row);
        return appender.appendDecimal(
                wide.longValue(), wide.shiftRight(Long.SIZE).longValue());
    }

    private static DuckDBConnection duckdb(JdbcTransaction transaction) throws SQLException {
        return transaction.connection().unwrap(DuckDBConnection.class);
    }

    private static boolean hasExactly(List<StoredColumn> columns, List<Field> fields) {
        return columns.stream()
                .map(column -> List.of(column.name(), column.declaration()))
                .toList()
                .equals(fields.stream()
                        .map(field -> List.of(field.name(), DuckTables.typeOf(field.type())))
                        .toList());
    }

    private static String sameKey(TableSpec spec) {
        StringJoiner terms = new StringJoiner(" AND ").setEmptyValue("TRUE");
        for (Field field : Part.keySchema(spec).fields()) {
            String name = DuckTables.quote(field.name());
            terms.add("stored." + name + (field.nullable() ? " IS NOT DISTINCT FROM " : " = ") + "staged." + name);
        }
        return terms.toString();
    }

    /** DuckDB takes any assignment to a unique column for a delete, which it refuses for a row that is referred to. */
    private static String whenPresent(StoredTable stored) {
        List<String> values = stored.spec().schema().names().stream()
                .filter(name -> !stored.spec().key().contains(name))
                .toList();
        Set<String> unique = StoredTable.inAnyCase(
                stored.uniqueKeys().stream().flatMap(List::stream).toList());
        String differs = values.stream()
                .filter(unique::contains)
                .map(DuckTables::quote)
                .map(name -> "stored." + name + " IS DISTINCT FROM staged." + name)
                .collect(joining(" OR "));
        return (differs.isEmpty() ? "" : " WHEN MATCHED AND (" + differs + ") THEN " + update(values))
                + " WHEN MATCHED THEN "
                + update(values.stream().filter(name -> !unique.contains(name)).toList());
    }

    private static String update(List<String> columns) {
        StringJoiner assignments = new StringJoiner(", ", "UPDATE SET ", "").setEmptyValue("DO NOTHING");
        columns.stream().map(DuckTables::quote).forEach(name -> assignments.add(name + " = staged." + name));
        return assignments.toString();
    }
}
