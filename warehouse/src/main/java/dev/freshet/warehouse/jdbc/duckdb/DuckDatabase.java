package dev.freshet.warehouse.jdbc.duckdb;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.net.Secret;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.DialectWriter;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.ResultReader;
import dev.freshet.warehouse.jdbc.dialect.SqlSyntax;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import dev.freshet.warehouse.jdbc.dialect.TableAlterations;
import dev.freshet.warehouse.jdbc.dialect.ViewDialect;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A DuckDB file, which one process at a time may write. The engine is shut off from all other files. */
public final class DuckDatabase implements WarehouseDatabase {
    static final String SCHEME = "jdbc:duckdb:";

    private static final Logger LOG = LoggerFactory.getLogger(DuckDatabase.class);
    private static final Pattern OUTAGE = Pattern.compile("TransactionContext Error: .*[Cc]onflict");
    private static final Pattern REFUSAL = Pattern.compile(
            "(Constraint|Conversion|Out of Range) Error|constraint (failed|violat)|[Vv]iolates .* constraint");
    private static final Pattern DUPLICATE = Pattern.compile("[Dd]uplicate key \"");

    private static final String LOST_REASON = "Invalid result set";

    private interface ResultUse {
        void accept(ResultSet result) throws SQLException;
    }

    private final DuckDBConnection instance;
    private final String name;

    private DuckDatabase(DuckDBConnection instance, String name) {
        this.instance = instance;
        this.name = name;
    }

    static WarehouseDatabase open(Secret url, boolean writable) {
        String file = url.reveal().substring(SCHEME.length());
        if (file.isEmpty() || file.contains(":memory:") || file.contains(";") || file.contains("?")) {
            throw new FreshetException(
                    FreshetException.Fault.USAGE,
                    "a DuckDB URL names a file and no more, as in " + SCHEME + "dw.duckdb");
        }
        return open(Path.of(file), writable);
    }

    /** Opens the data folder's own file to write it, after converting it if an older DuckDB could not open it. */
    public static WarehouseDatabase openEmbedded(Path file) {
        DuckDatabase database = open(file, true);
        try {
            if (!StorageFormat.needsDuckDb2(database.instance)) {
                return database;
            }
        } catch (SQLException e) {
            database.close();
            throw new WarehouseException(
                    WarehouseException.Kind.FATAL, database.name + ": " + WarehouseDatabase.reason(e), e);
        }
        database.close();
        StorageFormat.convert(file);
        return open(file, true);
    }

    public static DuckDatabase open(Path file, boolean writable) {
        Path path = file.toAbsolutePath();
        String name = "DuckDB at " + Messages.printable(path.toString());
        try {
            if (writable) {
                Files.createDirectories(path.resolve("..").normalize());
            }
            // To a reader, a warehouse that does not exist yet is an empty one.
            boolean onDisk = writable || Files.exists(path);
            return new DuckDatabase(connect(onDisk ? path.toString() : "", onDisk && !writable), name);
        } catch (IOException e) {
            throw new WarehouseException(WarehouseException.Kind.FATAL, name + ": " + Messages.reason(e), e);
        } catch (SQLException e) {
            throw WarehouseDatabase.reason(e).contains("Could not set lock")
                    ? new WarehouseException(
                            WarehouseException.Kind.OUTAGE, name + " is in use by another process; stop that one", e)
                    : new WarehouseException(
                            WarehouseException.Kind.FATAL, name + ": " + WarehouseDatabase.reason(e), e);
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String writePath() {
        return "its Appender";
    }

    /** A connection costs microseconds, so there is no pool. */
    @Override
    public JdbcTransaction begin() throws SQLException {
        Connection connection = instance.duplicate();
        connection.setAutoCommit(false);
        return new JdbcTransaction(connection, () -> {});
    }

    @Override
    public boolean hasSavepoints() {
        return false;
    }

    @Override
    public boolean seesRemovedReferences() {
        return false;
    }

    @Override
    public SqlSyntax sql() {
        return new DuckSyntax();
    }

    @Override
    public String quote(String identifier) {
        return DuckTables.quote(identifier);
    }

    @Override
    public boolean exists(JdbcTransaction transaction, String table) throws SQLException {
        return DuckTables.exists(transaction, table);
    }

    @Override
    public void create(JdbcTransaction transaction, TableSpec table) throws SQLException {
        transaction.execute(DuckTables.definition(table));
    }

    @Override
    public TableAlterations alterations() {
        return new DuckAlterations();
    }

    @Override
    public StoredTable inspect(JdbcTransaction transaction, TableSpec table) throws SQLException {
        return DuckTables.inspect(transaction, table);
    }

    @Override
    public DialectWriter writer(JdbcTransaction transaction, StoredTable table) {
        return new DuckWriter(table);
    }

    @Override
    public void query(String sql, ResultSink sink) throws SQLException {
        try (JdbcTransaction transaction = begin()) {
            DuckQueries.requireOnlyReads(transaction, sql);
            transaction.commit();
        }
        try {
            read(sql, result -> ResultReader.read(result, DuckQueries::map, sink));
        } catch (SQLException e) {
            if (WarehouseDatabase.reason(e).endsWith(LOST_REASON)) {
                // When a streamed query fails before its first row the driver loses the reason. This run keeps it.
                read("EXPLAIN ANALYZE " + sql, plan -> {});
            }
            throw e;
        }
    }

    @Override
    public ViewDialect views() {
        return new DuckViews();
    }

    @Override
    public Trouble classify(SQLException failure) {
        String reason = WarehouseDatabase.reason(failure);
        if (reason.startsWith("FATAL Error") || reason.startsWith("INTERNAL Error")) {
            return Trouble.BROKEN;
        } else if (OUTAGE.matcher(reason).lookingAt()) {
            return Trouble.OUTAGE;
        }
        return REFUSAL.matcher(reason).find() ? Trouble.REFUSAL : Trouble.OTHER;
    }

    @Override
    public boolean isMissingTable(SQLException failure) {
        return WarehouseDatabase.reason(failure).contains("does not exist");
    }

    @Override
    public boolean isDuplicate(SQLException refusal) {
        return DUPLICATE.matcher(WarehouseDatabase.reason(refusal)).find();
    }

    @Override
    public boolean breaksForeignKey(SQLException refusal) {
        return WarehouseDatabase.reason(refusal).contains("Violates foreign key constraint");
    }

    @Override
    public void close() {
        try {
            instance.close();
        } catch (SQLException e) {
            LOG.warn("{} did not close cleanly: {}", name, WarehouseDatabase.reason(e));
        }
    }

    private void read(String sql, ResultUse use) throws SQLException {
        try (Connection connection = instance.duplicate();
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN TRANSACTION READ ONLY");
            use.accept(statement.executeQuery(sql));
        }
    }

    private static DuckDBConnection connect(String file, boolean readOnly) throws SQLException {
        Properties options = new Properties();
        options.setProperty(DuckDBDriver.DUCKDB_READONLY_PROPERTY, String.valueOf(readOnly));
        options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        options.setProperty("storage_compatibility_version", StorageFormat.VERSION);
        options.setProperty("enable_external_access", "false");
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        Connection connection = new DuckDBDriver().connect(SCHEME + file, options);
        try (Statement statement = connection.createStatement()) {
            lockSettings(statement);
            return connection.unwrap(DuckDBConnection.class);
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    private static void lockSettings(Statement statement) throws SQLException {
        try (ResultSet locked = statement.executeQuery("SELECT current_setting('lock_configuration')")) {
            // Openings of one file in one process share their settings.
            if (locked.next() && locked.getBoolean(1)) {
                return;
            }
        }
        statement.execute("SET GLOBAL TimeZone = 'UTC'");
        statement.execute("SET GLOBAL Calendar = 'gregorian'");
        statement.execute("SET lock_configuration = true");
    }
}
