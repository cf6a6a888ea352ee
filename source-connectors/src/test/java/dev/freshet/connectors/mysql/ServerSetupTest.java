package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.Ports;
import dev.freshet.testing.ServerProcess;
import dev.freshet.testing.TestCertificates;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Servers that are set up unlike the shared ones: they take only TLS 1.3, and do not log what they replicate. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ServerSetupTest {
    private static final Map<Flavor, ServerProcess> SERVERS = new EnumMap<>(Flavor.class);

    private static TestCertificates ofServer;
    private static TestCertificates ofClient;

    @BeforeAll
    static void makeCertificates(@TempDir Path folder) {
        ofServer = TestCertificates.create(folder);
        ofClient = TestCertificates.create(folder);
    }

    @AfterAll
    static void stopServers() {
        SERVERS.values().forEach(ServerProcess::close);
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void theBinlogIsReadWithTheCertificatesThatTheUrlNames(Flavor flavor) {
        DatabaseServer server = server(flavor);
        server.execute("CREATE USER certified IDENTIFIED BY 'hush' REQUIRE X509");
        server.execute("GRANT SELECT, REPLICATION CLIENT, REPLICATION SLAVE ON *.* TO certified");
        try (SourceFixture source = withOneRow(server)) {
            declareWithTls(source, ofServer);
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute("INSERT INTO t VALUES (2)");
                source.expect(run, "t", "1", "2");
            }
        }
        try (SourceFixture source = withOneRow(server)) {
            // The two share a connection, which must not settle for the laxer URL.
            source.declare("lax", "", "id: int", ", table: t, user: certified, password: hush");
            declareWithTls(source, ofClient);
            assertThat(source.run().failure()).hasMessageContaining("TLS failed");
        }
    }

    /** It comes last, since it leaves the server a replica. */
    @Order(Integer.MAX_VALUE)
    @ParameterizedTest
    @EnumSource(Flavor.class)
    void aReplicaThatDoesNotLogWhatItAppliesIsRefused(Flavor flavor) throws IOException {
        DatabaseServer server = server(flavor);
        boolean mariaDb = flavor == Flavor.MARIADB;
        server.execute("CREATE USER plain");
        server.execute("GRANT SELECT, REPLICATION CLIENT, REPLICATION SLAVE ON *.* TO plain");
        String primary = mariaDb
                ? "MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = "
                : "REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = ";
        server.execute("CHANGE " + primary + Ports.free());
        for (String user : new String[] {"root", "plain"}) {
            try (SourceFixture source = withOneRow(server)) {
                source.declare("t", "", "id: int", ", user: " + user);
                assertThat(source.run().failure())
                        .hasMessageContaining(
                                (mariaDb ? "log_slave_updates" : "log_replica_updates") + " is OFF and must be ON");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void globalLimitsOfSessionsNeitherStopTheCopyNorCutItShort(Flavor flavor) throws SQLException {
        DatabaseServer server = server(flavor);
        String timeLimit = flavor == Flavor.MARIADB ? "max_statement_time" : "max_execution_time";
        try (SourceFixture source = new SourceFixture(server);
                Connection connection = source.database.connect();
                Statement admin = connection.createStatement()) {
            admin.execute("CREATE TABLE t (id INT PRIMARY KEY, v INT)");
            admin.execute("INSERT INTO t VALUES (1, 1), (2, 2), (3, 3), (4, 4)");
            admin.execute("CREATE TABLE log SELECT * FROM t");
            source.declare("log", "", "id: int", "");
            source.declare("t", "id: int, v: int");
            admin.execute("LOCK TABLES log WRITE");
            admin.execute("SET GLOBAL sql_select_limit = 1, GLOBAL max_join_size = 2, GLOBAL completion_type = 2,"
                    + " GLOBAL wait_timeout = 1, GLOBAL " + timeLimit
                    + (flavor == Flavor.MARIADB ? " = 0.5" : " = 500"));
            // The connector's first query of the table waits for this, which is longer than a query may take.
            Thread unlocker = new Thread(() -> {
                try {
                    admin.execute("DO SLEEP(1.5)");
                    admin.execute("UNLOCK TABLES");
                } catch (SQLException e) {
                    throw new IllegalStateException(e);
                }
            });
            unlocker.start();
            try (var run = source.run()) {
                source.expect(run, "log", "1", "2", "3", "4");
                source.expect(run, "t", "1|1", "2|2", "3|3", "4|4");
            } finally {
                admin.execute("SET GLOBAL sql_select_limit = DEFAULT, GLOBAL max_join_size = DEFAULT, GLOBAL"
                        + " completion_type = DEFAULT, GLOBAL wait_timeout = DEFAULT, GLOBAL " + timeLimit + " = 0");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void anEventMayBeLargerThanTheServersLargestPacket(Flavor flavor) {
        try (SourceFixture source = new SourceFixture(server(flavor))) {
            source.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, v INT, wide LONGBLOB)",
                    "INSERT INTO t VALUES (1, 1, REPEAT('x', 9000000))");
            source.declare("t", "id: int, v: int");
            try (var run = source.run()) {
                source.awaitCopies(run, 1);
                source.execute("UPDATE t SET v = 2");
                source.expect(run, "t", "1|2");
            }
        }
    }

    private static DatabaseServer server(Flavor flavor) {
        assumeTrue(ServerProcess.isInstalled(flavor), "this test needs a server of its own on the PATH");
        return SERVERS.computeIfAbsent(
                        flavor,
                        wanted -> ServerProcess.start(
                                wanted,
                                "--log-bin=binlog",
                                "--binlog-format=ROW",
                                "--server-id=2",
                                "--log-slave-updates=OFF",
                                "--performance-schema=OFF",
                                "--max-allowed-packet=10M",
                                "--tls-version=TLSv1.3",
                                "--ssl-cert=" + ofServer.certificate(),
                                "--ssl-key=" + ofServer.key(),
                                "--ssl-ca=" + ofClient.certificate()))
                .server();
    }

    private static SourceFixture withOneRow(DatabaseServer server) {
        SourceFixture source = new SourceFixture(server);
        source.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        return source;
    }

    private static void declareWithTls(SourceFixture source, TestCertificates trusted) {
        String url = source.database.url().replace("sslMode=DISABLED", "sslMode=VERIFY_IDENTITY")
                + store("trust", trusted)
                + store("client", ofClient);
        source.declare("t", "key: [id], ", "id: int", url, ", user: certified, password: hush");
    }

    private static String store(String use, TestCertificates certificates) {
        String option = "&" + use + "CertificateKeyStore";
        return option + "Url=" + certificates.store().toUri() + option + "Password=" + TestCertificates.PASSWORD;
    }
}
