package dev.freshet.lazy.store;

import dev.freshet.lazy.format.Packs;
import dev.freshet.lazy.plan.DuckNames;
import dev.freshet.records.FreshetException;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunctionBuilder;

/** A DuckDB whose views are in memory, with one file attached as {@code store}. It is shut off from all other files. */
public final class StoreDatabase implements AutoCloseable {
    /** Makes something of a result's current row. */
    public interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    interface Work {
        void run() throws SQLException, IOException;
    }

    private static final int VERSION = 4;

    /** The store keeps no log, so a process that is killed loses the work since its last checkpoint. */
    private static final long MOST_UNSAVED_NANOS = 1_000_000_000;

    private final Connection connection;
    private final VirtualTableFunction virtualTables = new VirtualTableFunction();
    private long unsavedNanos;

    private StoreDatabase(Connection connection) {
        this.connection = connection;
    }

    /** Has the driver load its native library, and those of its classes that are slow to start. */
    public static void loadDriver() {
        try {
            for (String name : List.of("DuckDBDriver", "DuckDBNative", "DuckDBScalarFunctionAdapter")) {
                Class.forName("org.duckdb." + name);
            }
        } catch (ClassNotFoundException | LinkageError e) {
            // If the driver is unusable, opening a database fails too, and that failure is reported.
        }
    }

    /** A store that was made under other settings for reading files starts anew, as does one that cannot be opened. */
    public static StoreDatabase open(Path file, String settings, long memoryBytes) throws SQLException, IOException {
        Properties options = new Properties();
        options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        options.setProperty("memory_limit", memoryBytes + "B");
        options.setProperty("temp_directory", file + ".spill");
        StoreDatabase database = new StoreDatabase(new DuckDBDriver().connect("jdbc:duckdb:", options));
        try {
            database.prepare(file, settings);
            return database;
        } catch (SQLException | IOException | RuntimeException e) {
            database.close();
            throw e;
        }
    }

    public Connection connection() {
        return connection;
    }

    public Connection anotherConnection() throws SQLException {
        return connection.unwrap(DuckDBConnection.class).duplicate();
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public <T> List<T> list(String sql, Row<T> reader) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(reader.read(result));
            }
            return rows;
        }
    }

    void createIfMissing(String table, Schema columns) throws SQLException {
        execute("CREATE TABLE IF NOT EXISTS " + table + " (" + VectorColumns.definitions(columns) + ")");
    }

    void inTransaction(Work work) throws SQLException, IOException {
        long startNanos = System.nanoTime();
        // DuckDB reads a virtual table on all its threads only if it need not keep the order of rows.
        execute("SET preserve_insertion_order = false; BEGIN");
        try {
            work.run();
            execute("COMMIT");
        } catch (SQLException | IOException | RuntimeException | Error e) {
            try {
                execute("ROLLBACK");
            } catch (SQLException endedAlready) {
                e.addSuppressed(endedAlready);
            }
            throw e;
        } finally {
            execute("RESET preserve_insertion_order");
        }
        unsavedNanos += System.nanoTime() - startNanos;
        if (unsavedNanos > MOST_UNSAVED_NANOS) {
            execute("CHECKPOINT store");
            unsavedNanos = 0;
        }
    }

    VirtualTable virtualTable(Schema schema, List<VirtualTable.Part> parts, long expectedRows) {
        return virtualTables.open(schema, parts, expectedRows);
    }

    void insert(String table, RowPack rows) throws SQLException, IOException {
        insert(table, rows.schema(), List.of(() -> Packs.of(rows)));
    }

    void insert(String table, Schema schema, List<VirtualTable.Part> parts) throws SQLException, IOException {
        try (VirtualTable virtualTable = virtualTable(schema, parts, parts.size())) {
            try {
                execute("INSERT INTO " + table + " " + virtualTable.select());
            } catch (SQLException e) {
                virtualTable.rethrow();
                throw e;
            }
        }
    }

    void deleteFiles(String table, Collection<Long> fileIds) throws SQLException {
        if (!fileIds.isEmpty()) {
            String ids = fileIds.stream().map(String::valueOf).collect(Collectors.joining(","));
            execute("DELETE FROM " + table + " WHERE file_id IN (SELECT unnest(CAST('[" + ids + "]' AS BIGINT[])))");
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void prepare(Path file, String settings) throws SQLException, IOException {
        if (!Files.exists(file) || !attachKept(file, settings)) {
            Files.deleteIfExists(file);
            Files.deleteIfExists(Path.of(file + ".wal"));
            attach(file);
            execute("CREATE TABLE store.about AS SELECT " + VERSION + " AS version, " + DuckNames.literal(settings)
                    + " AS settings");
        }
        execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'; SET enable_external_access = false");
        try (DuckDBTableFunctionBuilder function = DuckDBFunctions.tableFunction()) {
            function.withName(VirtualTableFunction.FUNCTION)
                    .withParameter(int.class)
                    .withFunction(virtualTables)
                    .register(connection);
        }
    }

    private boolean attachKept(Path file, String settings) throws SQLException {
        try {
            attach(file);
            if (list("SELECT version FROM store.about", row -> row.getInt(1)).stream()
                    .anyMatch(kept -> kept > VERSION)) {
                throw new FreshetException(
                        FreshetException.Fault.INTEGRITY,
                        file + " was written by a newer Freshet; use that one, or choose another --data-dir");
            } else if (list("SELECT settings FROM store.about WHERE version = " + VERSION, row -> row.getString(1))
                    .equals(List.of(settings))) {
                return true;
            }
        } catch (SQLException damaged) {
            // Nothing is lost, because everything in the store can be read again from the repository.
        }
        execute("DETACH DATABASE IF EXISTS store");
        return false;
    }

    private void attach(Path file) throws SQLException {
        execute("ATTACH " + DuckNames.literal(file.toString()) + " AS store (RECOVERY_MODE no_wal_writes)");
    }
}
