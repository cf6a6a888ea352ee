package dev.freshet.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/**
 * A running server, on which {@code root} has no password.
 *
 * <pre>{@code
 * try (TestDatabase database = DatabaseServer.shared().newDatabase()) {
 *     open(database.url());
 * }
 * }</pre>
 *
 * <p>A shared server starts at its first use and serves the whole JVM: in a container where Docker runs, else from the
 * PATH. With neither the calling test is skipped, or fails if {@code FRESHET_REQUIRE_SERVERS=1}. It allows {@code LOAD
 * DATA LOCAL}, and it is not durable.
 */
public record DatabaseServer(Flavor flavor, String host, int port) {
    /** The shared MySQL, or the shared MariaDB where there is only that. */
    public static DatabaseServer shared() {
        return SharedServers.firstOf(Flavor.MYSQL, Flavor.MARIADB);
    }

    public static DatabaseServer shared(Flavor flavor) {
        return SharedServers.firstOf(flavor);
    }

    /** Another shared server, which keeps a binlog of rows and a clock far from UTC. */
    public static DatabaseServer sharedWithBinlog(Flavor flavor) {
        return SharedServers.withBinlog(flavor);
    }

    /** An empty database under a new name. */
    public TestDatabase newDatabase() {
        String name = "test_" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
        execute("CREATE DATABASE " + name);
        return new TestDatabase(this, name);
    }

    /** A JDBC URL with the credentials in it. More options can follow after {@code &}. */
    public String url(String database) {
        return "jdbc:mysql://" + host + ":" + port + "/" + database
                + "?user=root&sslMode=DISABLED&allowPublicKeyRetrieval=true";
    }

    /** A connection to no database in particular. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url(""));
    }

    /** Runs a statement about the server as a whole, such as {@code SET GLOBAL}. */
    public void execute(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }
}
