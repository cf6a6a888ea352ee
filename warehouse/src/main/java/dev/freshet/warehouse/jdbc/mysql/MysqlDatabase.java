package dev.freshet.warehouse.jdbc.mysql;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import com.mysql.cj.jdbc.MysqlDataSource;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.freshet.records.Messages;
import dev.freshet.records.net.Secret;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.DialectWriter;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.SqlSyntax;
import dev.freshet.warehouse.jdbc.dialect.StoredTable;
import dev.freshet.warehouse.jdbc.dialect.TableAlterations;
import dev.freshet.warehouse.jdbc.dialect.ViewDialect;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;

/** A database on a MySQL or MariaDB server. */
final class MysqlDatabase implements WarehouseDatabase {
    private static final Duration LONGEST_WAIT_FOR_CONNECTION = Duration.ofSeconds(5);

    private final MysqlConnections connector;
    private final ServerProduct product;
    private final String name;
    private final LoadData loadData;
    private final MysqlTables tables;
    private final MysqlQueries queries;
    private final HikariDataSource pool;

    private MysqlDatabase(MysqlConnections connector, Connection first, DatabaseSettings settings) throws SQLException {
        this.connector = connector;
        try (Statement statement = first.createStatement();
                ResultSet server = statement.executeQuery("SELECT version(), @@local_infile")) {
            server.next();
            String version = server.getString(1);
            product = version.contains("MariaDB") ? ServerProduct.MARIADB : ServerProduct.MYSQL;
            name = product + " " + Messages.printable(version.split("-", 2)[0]) + " at " + connector.address();
            loadData = new LoadData(!connector.urlSays("allowLoadLocalInfile", false), server.getBoolean(2));
        }
        tables = new MysqlTables(product, connector.urlSays("acceptFoldingKeys", true));
        queries = new MysqlQueries(settings.tables());
        pool = pool(connector, settings.connections());
    }

    static WarehouseDatabase open(Secret url, DatabaseSettings settings, boolean writable) {
        MysqlConnections connector = new MysqlConnections(url, settings.user(), settings.password());
        try {
            if (!writable) {
                connector.createNothing();
            }
            try (Connection first = connector.connectToWrite()) {
                return new MysqlDatabase(connector, first, settings);
            }
        } catch (SQLException e) {
            boolean outage = MysqlErrors.classify(e) == Trouble.OUTAGE;
            String remedy = writable && e.getErrorCode() == MysqlErrorNumbers.ER_BAD_DB_ERROR
                    ? "; create it, or add createDatabaseIfNotExist=true to the URL"
                    : "; check the URL, the user and the password";
            throw new WarehouseException(
                    outage ? WarehouseException.Kind.OUTAGE : WarehouseException.Kind.FATAL,
                    "cannot connect to the warehouse at " + connector.address() + ": " + WarehouseDatabase.reason(e)
                            + (outage ? "; check that it runs there" : remedy),
                    e);
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String writePath() {
        return loadData.obstacle()
                .map(why -> "multi-row INSERT, because " + why)
                .orElse("LOAD DATA LOCAL from memory");
    }

    /** A connection that has failed is replaced, in case its server has been demoted or its limits raised. */
    @Override
    public JdbcTransaction begin() throws SQLException {
        Connection connection = pool.getConnection();
        return new JdbcTransaction(connection, () -> pool.evictConnection(connection));
    }

    @Override
    public boolean hasSavepoints() {
        return true;
    }

    @Override
    public boolean seesRemovedReferences() {
        return true;
    }

    @Override
    public SqlSyntax sql() {
        return new MysqlSyntax();
    }

    @Override
    public String quote(String identifier) {
        return SqlText.quote(identifier);
    }

    @Override
    public boolean exists(JdbcTransaction transaction, String table) throws SQLException {
        return tables.exists(transaction, table);
    }

    @Override
    public void create(JdbcTransaction transaction, TableSpec table) throws SQLException {
        new TableLayout(table).create(transaction, product);
    }

    @Override
    public List<String> lackingPrivileges(JdbcTransaction transaction, TableSpec table) throws SQLException {
        return PrivilegeProbe.lacking(transaction, table, exists(transaction, table.name()));
    }

    @Override
    public TableAlterations alterations() {
        return new MysqlAlterations(product);
    }

    @Override
    public void restoreKeys(TableSpec table) throws SQLException {
        KeyHashRepair.run(this, table);
    }

    @Override
    public StoredTable inspect(JdbcTransaction transaction, TableSpec table) throws SQLException {
        return tables.inspect(transaction, table);
    }

    @Override
    public DialectWriter writer(JdbcTransaction transaction, StoredTable table) throws SQLException {
        return new MysqlWriter(transaction, table, product, loadData);
    }

    /** A query gets a connection of its own, so it can neither hold up a commit nor leave anything in its session. */
    @Override
    public void query(String sql, ResultSink sink) throws SQLException {
        MysqlQueries.requireOnlyReads(sql);
        try (Connection connection = connector.connectToQuery()) {
            queries.run(connection, sql, sink);
        }
    }

    @Override
    public ViewDialect views() {
        return new MysqlViews(product);
    }

    @Override
    public Trouble classify(SQLException failure) {
        return MysqlErrors.classify(failure);
    }

    @Override
    public boolean isMissingTable(SQLException failure) {
        return failure.getErrorCode() == MysqlErrorNumbers.ER_NO_SUCH_TABLE
                || failure.getErrorCode() == MysqlErrorNumbers.ER_NO_DB_ERROR;
    }

    @Override
    public boolean isLostRace(SQLException failure) {
        return failure instanceof SQLIntegrityConstraintViolationException;
    }

    @Override
    public boolean isDuplicate(SQLException refusal) {
        return MysqlErrors.isDuplicate(refusal);
    }

    @Override
    public boolean breaksForeignKey(SQLException refusal) {
        return MysqlErrors.isReferenced(refusal) || MysqlErrors.lacksParent(refusal);
    }

    @Override
    public void close() {
        pool.close();
    }

    private static HikariDataSource pool(MysqlConnections connector, int connections) {
        HikariConfig config = new HikariConfig();
        config.setPoolName("warehouse");
        config.setDataSource(new MysqlDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                return connector.connectToWrite();
            }
        });
        config.setMaximumPoolSize(connections);
        config.setMinimumIdle(0);
        config.setInitializationFailTimeout(-1);
        config.setConnectionTimeout(LONGEST_WAIT_FOR_CONNECTION.toMillis());
        config.setAutoCommit(false);
        // No gap locks, so groups that share the rejects' table do not deadlock over it.
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        return new HikariDataSource(config);
    }
}
