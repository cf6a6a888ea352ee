package dev.freshet.warehouse.jdbc;

import static dev.freshet.warehouse.WarehouseException.Kind.FATAL;
import static dev.freshet.warehouse.WarehouseException.Kind.OUTAGE;
import static dev.freshet.warehouse.jdbc.Rig.assertFails;
import static dev.freshet.warehouse.jdbc.Rig.keyed;
import static dev.freshet.warehouse.jdbc.Rig.pack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.WarehouseException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"MYSQL_LOAD", "MARIADB_LOAD"})
class ConnectingTest extends RigTest {
    @Test
    void aServerThatForbidsLoadDataGetsInsertsEvenIfItDecidesSoInMidStream() {
        rig.startAt(rig.url().replace("jdbc:mysql:", "jdbc:mariadb:"), SALES);
        rig.execute("SET GLOBAL local_infile = OFF");
        try {
            rig.commit(sales(0));

            assertThat(rig.rows("select count(*) from sales")).containsExactly("50");
            assertThat(List.of(
                            rig.warehouse.description(),
                            WarehouseSurvey.of(rig.settings(rig.url(), "shop", SALES))
                                    .requireFit()))
                    .allSatisfy(line -> assertThat(line)
                            .matches(
                                    "(MySQL|MariaDB) [\\d.]+ at \\S+/test_\\w+, written by multi-row INSERT, because the"
                                            + " server has local_infile off"));
        } finally {
            rig.execute("SET GLOBAL local_infile = ON");
        }
    }

    @ParameterizedTest
    @CsvSource({"'/* MYSQL-CONNECTOR', false", "UPDATE, false", "LOAD DATA, true"})
    void aServerCannotMakeTheDriverReadAFile(String statement, boolean getsRows) throws IOException {
        Path file = Files.writeString(folder.resolve("private.txt"), "private");
        try (Wire wire = new Wire(rig.server.server())) {
            String url = wire.reroute(rig.url()) + "&allowLoadLocalInfile=true&allowLoadLocalInfileInPath=" + folder;
            rig.startAt(url, SALES);
            rig.commit(sales(0));
            wire.askForFileOnce(statement, file);

            assertThatThrownBy(() -> {
                        rig.commit(sales(100));
                        rig.startAt(url, SALES);
                    })
                    .isInstanceOf(WarehouseException.class);

            assertThat(wire.surrendered.join()).doesNotContain("private").matches(getsRows ? "(?s)100\tv100\n.*" : "");
        }
    }

    @Test
    void noFailureToConnectShowsThePassword() throws IOException {
        String url = rig.url() + "&password=hunter2";
        String closed;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = "jdbc:mysql://127.0.0.1:" + socket.getLocalPort() + "/dw?password=hunter2";
        }
        assertFails(FATAL, () -> rig.startAt(url, SALES), "Access denied", "check the URL, the user and the password");
        assertFails(OUTAGE, () -> rig.startAt(closed, SALES), "cannot connect to the warehouse at 127.0.0.1:");

        for (String bad : List.of(
                url,
                closed,
                closed.replace('?', ';'),
                closed + "&connectTimeout=soon",
                "jdbc:mysql://root:hunter2@127.0.0.1:port/dw",
                "jdbc:mysql:hunter2",
                "jdbc:duckdb:md:dw?token=hunter2",
                "jdbc:other://127.0.0.1/dw?password=hunter2")) {
            assertThatThrownBy(() -> rig.startAt(bad, SALES))
                    .isInstanceOf(FreshetException.class)
                    .satisfies(failure -> assertThat(org.assertj.core.util.Throwables.getStackTrace(failure))
                            .doesNotContain("hunter2"));
        }
    }

    @Test
    void onlyAWriterCreatesTheDatabaseThatTheUrlAsksFor() {
        rig.server.close();
        DatabaseSettings settings = rig.settings(rig.url() + "&createDatabaseIfNotExist=true", "shop", SALES);

        WarehouseSurvey.of(settings).requireFit();
        try (Warehouse reader = JdbcWarehouse.openToQuery(settings)) {
            rig.warehouse = reader;
            assertThat(rig.rejects().lines()).isEmpty();
        }
        assertFails(FATAL, () -> rig.start(SALES), "Unknown database");

        rig.open(settings);
        assertThat(rig.start(SALES).fence()).isEqualTo(1);
    }

    @Test
    void aFoldingKeyIsUsedOnceTheUrlAcceptsIt() {
        TableSpec table = keyed("t", List.of("k"), "k: varchar(5) not null", "v: int");
        rig.execute("CREATE TABLE t (k VARCHAR(5) PRIMARY KEY, v INT)");
        assertFails(FATAL, () -> rig.start(table), "COLLATE utf8mb4_", "acceptFoldingKeys=true");
        rig.startAt(rig.url() + "&acceptFoldingKeys=true", table);

        rig.commit(Part.ofInserts(table, pack(table).add("a", 1).add("A", 2).build()));

        assertThat(rig.rows("select * from t")).containsExactly("A|2");
    }

    @Test
    void aTableWithoutTransactionsOrMadeForAnotherKeyIsRefused() {
        rig.execute("CREATE TABLE sales (id INT, note TEXT) ENGINE = MyISAM");
        assertFails(FATAL, () -> rig.start(SALES), "InnoDB");

        rig.start(keyed("t", List.of("a"), "a: int", "b: int"));
        assertFails(FATAL, () -> rig.start(keyed("t", List.of("b"), "a: int", "b: int")), "another key");
    }
}
