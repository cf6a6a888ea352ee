package dev.freshet.connectors.mysql.server;

import com.mysql.cj.MysqlConnection;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Resources;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** A connection to the source's server, and the questions that are put to it. */
public final class SourceServer implements AutoCloseable {
    /** Takes the rows of a query as they arrive. */
    public interface RowTaker {
        void take(ResultSet row) throws SQLException, InterruptedException;
    }

    private final ServerAddress address;
    private final Connection connection;
    private final boolean mariaDb;
    private final String statusQuery;
    private final ServerCharsets charsets = new ServerCharsets(this);

    private SourceServer(ServerAddress address, Connection connection) throws SQLException {
        var product = connection.getMetaData();
        this.address = address;
        this.connection = connection;
        this.mariaDb = product.getDatabaseProductVersion().contains("MariaDB");
        boolean renamed =
                !mariaDb && product.getDatabaseMajorVersion() * 100 + product.getDatabaseMinorVersion() >= 802;
        this.statusQuery = renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
        execute(SessionSettings.statement(mariaDb));
        execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    }

    public static SourceServer connect(ServerAddress address) {
        return Resources.open(opened -> {
            try {
                return new SourceServer(address, opened.add(address.connect()));
            } catch (SQLException e) {
                throw address.failure(e);
            }
        });
    }

    public ServerAddress address() {
        return address;
    }

    public boolean isMariaDb() {
        return mariaDb;
    }

    public ServerCharsets charsets() {
        return charsets;
    }

    /** For the commands of the protocol that JDBC has no word for. */
    public MysqlConnection driverConnection() {
        return (MysqlConnection) connection;
    }

    /** The file, its size, and the databases that are logged and left out. */
    List<String> binlogStatus() {
        return query(statusQuery).stream()
                .findFirst()
                .orElseThrow(
                        () -> new FreshetException(Fault.INPUT, address + " has no binlog; start it with log_bin"));
    }

    /** The end of the binlog. */
    public BinlogPosition head() {
        List<String> status = binlogStatus();
        return new BinlogPosition(status.get(0), Long.parseLong(status.get(1)));
    }

    /** Where to start reading from the present. */
    public BinlogMark headMark() {
        long micros = nowMicros();
        return new BinlogMark(head(), "", micros);
    }

    /** The end of each file of the binlog, the oldest first. */
    public List<BinlogPosition> binlogFiles() {
        return query("SHOW BINARY LOGS").stream()
                .map(log -> new BinlogPosition(log.get(0), Long.parseLong(log.get(1))))
                .toList();
    }

    public boolean stillHas(BinlogPosition position) {
        return binlogFiles().stream()
                .anyMatch(end -> end.file().equals(position.file()) && end.offset() >= position.offset());
    }

    /**
     * Whether a query is sure to see all that was logged before a position that has been reached. A transaction is in
     * the binlog a moment before it is committed, and for that moment it owns its GTID, or counts as anonymous.
     */
    public boolean showsAllBefore(BinlogPosition position) {
        if (mariaDb) {
            return snapshotPosition().compareTo(position) >= 0
                    || snapshotPosition().equals(head());
        }
        return query("SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'").stream()
                        .allMatch(count -> count.get(1).equals("0"))
                && query("SELECT @@global.gtid_owned").get(0).get(0).isEmpty();
    }

    /** MariaDB's own word on what this connection's reads see. */
    public BinlogPosition snapshotPosition() {
        Map<String, String> status = named("SHOW STATUS LIKE 'binlog\\_snapshot\\_%'");
        return new BinlogPosition(
                status.getOrDefault("binlog_snapshot_file", ""),
                Long.parseLong(status.getOrDefault("binlog_snapshot_position", "0")));
    }

    /** The server's clock, in the whole seconds that every binlog has. */
    public long nowMicros() {
        return TimeUnit.SECONDS.toMicros(
                Long.parseLong(query("SELECT UNIX_TIMESTAMP()").get(0).get(0)));
    }

    /** The result of a SHOW of names and values. */
    Map<String, String> named(String sql) {
        Map<String, String> values = new HashMap<>();
        query(sql).forEach(row -> values.put(row.get(0).toLowerCase(Locale.ROOT), row.get(1)));
        return values;
    }

    /** A small result, with the empty string for NULL. */
    public List<List<String>> query(String sql, String... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            List<List<String>> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(Objects.requireNonNullElse(result.getString(i), ""));
                    }
                    rows.add(row);
                }
            }
            return rows;
        } catch (SQLException e) {
            throw address.failure(e);
        }
    }

    /** A result of any size. If the taker fails, the connection is of no more use. */
    public void stream(String sql, RowTaker taker) throws InterruptedException {
        try {
            Statement statement = connection.createStatement();
            statement.setEscapeProcessing(false);
            statement.setFetchSize(Integer.MIN_VALUE);
            ResultSet rows = statement.executeQuery(sql);
            while (rows.next()) {
                taker.take(rows);
            }
            // Not after a failure: closing would first read the rest of the table.
            statement.close();
        } catch (SQLException e) {
            throw address.failure(e);
        }
    }

    /** Runs a statement, and returns false if its table is missing or this user may not run it. */
    public boolean permits(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return true;
        } catch (SQLException e) {
            // This class of SQLSTATE is for errors of syntax and of access.
            if (String.valueOf(e.getSQLState()).startsWith("42")) {
                return false;
            }
            throw address.failure(e);
        }
    }

    public void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw address.failure(e);
        }
    }

    @Override
    public void close() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            throw address.failure(e);
        }
    }
}
