package dev.freshet.warehouse.jdbc.mysql;

import com.mysql.cj.conf.ConnectionUrl;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.exceptions.MysqlErrorNumbers;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.net.JdbcUrls;
import dev.freshet.records.net.Secret;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Opens connections on Freshet's terms, whatever the URL and the server's defaults say. No message shows the URL. */
final class MysqlConnections {
    static final String MYSQL_SCHEME = "jdbc:mysql:";
    static final String MARIADB_SCHEME = "jdbc:mariadb:";

    /** Options for which the URL may know better. */
    private static final Map<String, String> DEFAULTS = Map.of("connectTimeout", "10000", "socketTimeout", "600000");

    private static final Map<String, String> FIXED = Map.ofEntries(
            // The driver then offers LOAD DATA LOCAL, but has no folder to serve files from. See LoadData.
            Map.entry("allowLoadLocalInfile", "false"),
            Map.entry("allowLoadLocalInfileInPath", ""),
            Map.entry("allowUrlInLocalInfile", "false"),
            Map.entry("allowMultiQueries", "false"),
            // A quiet reconnection would carry on with half a transaction.
            Map.entry("autoReconnect", "false"),
            Map.entry("autoReconnectForPools", "false"),
            Map.entry("characterEncoding", "UTF-8"),
            Map.entry("characterSetResults", "UTF-8"),
            Map.entry("jdbcCompliantTruncation", "false"),
            Map.entry("tinyInt1isBit", "false"),
            Map.entry("useAffectedRows", "false"),
            Map.entry("useLocalSessionState", "true"),
            Map.entry("useLocalTransactionState", "false"),
            Map.entry("useServerPrepStmts", "false"),
            Map.entry("yearIsDateType", "false"));

    /** A global limit would cut short what adoption, reconciliation and users' queries read, with no error. */
    private static final String READING = "time_zone='+00:00',sql_select_limit=18446744073709551615";

    /** Frees the position's lock when a writer vanishes without closing its connection. */
    private static final String LIMIT_IDLENESS = "SET wait_timeout = CAST(LEAST(@@wait_timeout, 300) AS UNSIGNED)";

    /**
     * A global limit would end a large commit, a view's refresh or the reading of a whole table. One that the URL or the
     * account sets stays. Each product reads only its own comment.
     */
    private static final String LIFT_TIME_LIMIT = "SET /*!50708 " + liftIfGlobal("max_execution_time") + " */"
            + " /*M!100101 " + liftIfGlobal("max_statement_time") + " */";

    private static final String WRITING = READING
            + ",sql_mode='STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO'"
            + ",sql_notes=1,sql_safe_updates=0,lock_wait_timeout=60"
            + ",sql_big_selects=1,sql_quote_show_create=1,sql_auto_is_null=0,completion_type=0";

    private final String url;
    private final HostInfo given;
    private final Properties options = new Properties();

    MysqlConnections(Secret secretUrl, @Nullable String user, @Nullable Secret password) {
        url = secretUrl.reveal().replaceFirst("^" + MARIADB_SCHEME, MYSQL_SCHEME);
        given = parse(url);
        DEFAULTS.forEach((name, value) -> options.setProperty(name, option(name, value)));
        options.putAll(FIXED);
        if (user != null) {
            options.setProperty("user", user);
        }
        if (password != null) {
            options.setProperty("password", password.reveal());
        }
    }

    String address() {
        return Messages.printable(given.getHostPortPair() + "/" + given.getDatabase());
    }

    boolean urlSays(String name, boolean value) {
        return option(name, "").toLowerCase(Locale.ROOT).matches(value ? "true|yes" : "false|no");
    }

    /** Leaves a database that the URL would create uncreated, and connects to none if it is missing. */
    void createNothing() throws SQLException {
        if (!urlSays("createDatabaseIfNotExist", true)) {
            return;
        }
        options.setProperty("createDatabaseIfNotExist", "false");
        try {
            connectToWrite().close();
        } catch (SQLException e) {
            if (e.getErrorCode() != MysqlErrorNumbers.ER_BAD_DB_ERROR) {
                throw e;
            }
            options.setProperty(PropertyKey.DBNAME.getKeyName(), "");
        }
    }

    Connection connectToWrite() throws SQLException {
        return connect(WRITING, new Properties(), List.of(LIFT_TIME_LIMIT, LIMIT_IDLENESS));
    }

    /** Users' queries keep the server's SQL mode, and may take as long as they like. */
    Connection connectToQuery() throws SQLException {
        Properties patient = new Properties();
        patient.setProperty("socketTimeout", option("socketTimeout", "0"));
        return connect(READING, patient, List.of(LIFT_TIME_LIMIT));
    }

    private Connection connect(String variables, Properties overrides, List<String> setup) throws SQLException {
        Properties all = new Properties();
        all.putAll(options);
        all.putAll(overrides);
        String usersVariables = option("sessionVariables", "");
        all.setProperty("sessionVariables", usersVariables.isEmpty() ? variables : usersVariables + "," + variables);
        Connection connection = new NonRegisteringDriver().connect(url, all);
        try (Statement statement = connection.createStatement()) {
            for (String sql : setup) {
                statement.execute(sql);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    private static String liftIfGlobal(String variable) {
        return "%1$s = @@%1$s * (@@%1$s <> @@global.%1$s)".formatted(variable);
    }

    private String option(String name, String otherwise) {
        return Objects.requireNonNullElse(given.getProperty(name), otherwise);
    }

    /** The driver's complaint is dropped, because it quotes the URL. */
    private static HostInfo parse(String url) {
        try {
            ConnectionUrl parsed = ConnectionUrl.getConnectionUrlInstance(url, null);
            HostInfo host = parsed.getMainHost();
            if (parsed.getType() == ConnectionUrl.Type.SINGLE_CONNECTION
                    && !host.getDatabase().isEmpty()
                    && !JdbcUrls.misplacesPassword(
                            host.getHost(), host.getDatabase(), host.getUser(), host.getHostProperties())) {
                return host;
            }
        } catch (CJException | IllegalArgumentException e) {
            throw malformed();
        }
        throw malformed();
    }

    private static FreshetException malformed() {
        return new FreshetException(
                FreshetException.Fault.USAGE,
                "the warehouse URL must name one server and a database, as in jdbc:mysql://host:3306/database?user=name&password=word");
    }
}
