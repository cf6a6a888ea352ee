package dev.freshet.connectors.mysql.server;

import com.mysql.cj.conf.ConnectionUrl;
import com.mysql.cj.conf.DefaultPropertySet;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.conf.PropertyDefinitions.SslMode;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.Driver;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.net.JdbcUrls;
import dev.freshet.records.net.Secret;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * A server, and what it takes to be let in.
 *
 * @param tls how much the URL demands of TLS
 */
public record ServerAddress(
        Secret url, String host, int port, String user, Secret password, String database, SslMode tls) {
    private static final List<SslMode> STRICTNESS =
            List.of(SslMode.DISABLED, SslMode.PREFERRED, SslMode.REQUIRED, SslMode.VERIFY_CA, SslMode.VERIFY_IDENTITY);

    public static ServerAddress of(LiveSource.MySql settings) {
        String url = settings.url().reveal().replaceFirst("^(jdbc:)?(mysql|mariadb)://", "jdbc:mysql://");
        try {
            ConnectionUrl parsed = ConnectionUrl.getConnectionUrlInstance(url, new Properties());
            HostInfo server = parsed.getMainHost();
            if (parsed.getType() == ConnectionUrl.Type.SINGLE_CONNECTION
                    && url.startsWith("jdbc:mysql://")
                    && !JdbcUrls.misplacesPassword(
                            server.getHost(), server.getDatabase(), server.getUser(), server.getHostProperties())) {
                return new ServerAddress(
                        new Secret(url),
                        server.getHost(),
                        server.getPort(),
                        settings.user().orElse(Objects.requireNonNullElse(server.getUser(), "")),
                        settings.password().orElse(new Secret(Objects.requireNonNullElse(server.getPassword(), ""))),
                        server.getDatabase(),
                        sslMode(server));
            }
        } catch (CJException | IllegalArgumentException e) {
            // What the driver says of it would show the password.
        }
        throw settings.setting().get("url").error("write one server's address, as jdbc:mysql://HOST:PORT/DATABASE");
    }

    /** Of two ways to the same server, the one that demands more of TLS. */
    public ServerAddress stricter(ServerAddress other) {
        return STRICTNESS.indexOf(other.tls) > STRICTNESS.indexOf(tls) ? other : this;
    }

    Connection connect() throws SQLException {
        Properties options = new Properties();
        options.setProperty("user", user);
        options.setProperty("password", password.reveal());
        options.setProperty("connectTimeout", "10000");
        options.setProperty("socketTimeout", "600000");
        // These would garble the catalog's names and labels, or cut results short.
        options.setProperty("characterEncoding", "UTF-8");
        options.setProperty("characterSetResults", "UTF-8");
        options.setProperty("maxRows", "-1");
        // Whatever the URL says, the server gets none of this machine's files.
        options.setProperty("allowLoadLocalInfile", "false");
        options.setProperty("allowLoadLocalInfileInPath", "");
        options.setProperty("allowUrlInLocalInfile", "false");
        return new Driver().connect(url.reveal(), options);
    }

    /** The failure in the user's terms. Only one that time may mend is the environment's fault. */
    public FreshetException failure(int code, String reason, @Nullable Exception cause) {
        String finding =
                this + ": " + Messages.printable(reason.lines().findFirst().orElse(""));
        return switch (code) {
            case 1045, 1698 -> new FreshetException(Fault.INPUT, finding + "; check the user and password", cause);
            case 1049, 3159 -> new FreshetException(Fault.INPUT, finding + "; check the URL", cause);
            case 1044, 1142, 1143, 1227 ->
                new FreshetException(
                        Fault.INPUT,
                        finding + "; the user needs SELECT on the tables, and REPLICATION SLAVE and REPLICATION CLIENT"
                                + " on *.*",
                        cause);
            default -> new FreshetException(Fault.ENVIRONMENT, finding, cause);
        };
    }

    public FreshetException failure(SQLException cause) {
        for (Throwable reason = cause; reason != null; reason = reason.getCause()) {
            if (reason instanceof SSLHandshakeException) {
                return failure(0, "TLS failed: " + reason.getMessage(), cause);
            }
        }
        boolean unreachable = String.valueOf(cause.getSQLState()).startsWith("08S");
        return failure(cause.getErrorCode(), unreachable ? "out of reach" : String.valueOf(cause.getMessage()), cause);
    }

    @Override
    public String toString() {
        return "MySQL at " + host + ":" + port;
    }

    /** The driver also derives it from its older options. */
    private static SslMode sslMode(HostInfo server) {
        PropertySet options = new DefaultPropertySet();
        options.initializeProperties(server.exposeAsProperties());
        return options.<SslMode>getEnumProperty(PropertyKey.sslMode).getValue();
    }
}
