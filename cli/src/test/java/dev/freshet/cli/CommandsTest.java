package dev.freshet.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
    private static final String PIPELINE = """
            name: till
            sources:
              sales:
                columns: {item: text, amount: int}
            steps:
              checked: {from: sales, check: {positive: amount > 0}}
            tables:
              sale: {from: checked}
            """;

    @TempDir
    Path folder;

    private Path pipeline;
    private Path sales;
    private Path data;

    @BeforeEach
    void writeFiles() throws IOException {
        pipeline = Files.writeString(folder.resolve("till.yaml"), PIPELINE);
        sales = Files.writeString(folder.resolve("sales.csv"), "item,amount\ntea,1\n");
        data = folder.resolve(".freshet/till");
    }

    @Test
    void badRowsAreRejectedWithFileLineAndReasonWhileTheRestLoads() throws IOException {
        Files.writeString(sales, "jam,lots\n=1+1,2\nbun,-3\n", APPEND);
        assertThat(load().exitedWith(3).out()).contains("4 rows, 2 rejected");
        assertThat(Invocation.rows(pipeline, "select * from sale order by amount"))
                .containsExactly("tea,1", "\"'=1+1\",2");
        assertThat(Invocation.of("rejects", pipeline).exitedWith(0).out())
                .containsPattern("sales.csv:3.*amount: \"lots\" is not a number")
                .containsPattern("sales.csv:5.*positive: ");
    }

    @Test
    void aFileIsLoadedOnceAndAGrownOneAddsItsNewRows() throws IOException {
        load().exitedWith(0);
        assertThat(load().exitedWith(0).out()).contains("already loaded");
        Files.writeString(sales, "jam,2\n", APPEND);
        assertThat(load().exitedWith(0).out()).contains("grown: 1 new row");
        assertThat(Invocation.rows(pipeline, "select item from sale")).containsExactlyInAnyOrder("tea", "jam");
    }

    @Test
    void wrongUsageAndWrongPipelinesExitWithTwo() throws IOException {
        assertThat(Invocation.of("lod").failedWith(2)).contains("did you mean \"load\"?");
        assertThat(Invocation.of("load", pipeline).failedWith(2)).contains("SOURCE=FILE");
        assertThat(Invocation.of("load", pipeline, "sale=" + sales).failedWith(2))
                .contains("did you mean \"sales\"?");
        assertThat(Invocation.of("validate", folder.resolve("none.yaml")).failedWith(2))
                .contains("no such file");
        assertThat(Invocation.of("run", pipeline, "--listen", "nonsense").failedWith(2))
                .contains("HOST:PORT");
        Files.writeString(pipeline, PIPELINE.replace("amount > 0", "amout > 0"));
        assertThat(Invocation.of("validate", pipeline).failedWith(2)).contains("till.yaml:6:44: no column \"amout\"");
    }

    @Test
    void anUnreadableFileFailsBeforeAnythingIsWritten() {
        assertThat(Invocation.of("load", pipeline, "sales=" + sales, folder.resolve("gone.csv"))
                        .failedWith(1))
                .contains("gone.csv", "no such file");
        assertThat(data).doesNotExist();
    }

    @Test
    void aDataFolderThatCannotBeWrittenIsNotSaidToBeInUse() throws IOException {
        // Permissions would not stop root.
        Files.createDirectories(data.resolve("run/staging/lock"));
        assertThat(load().failedWith(1)).contains("cannot use", "--data-dir").doesNotContain("in use");
    }

    @Test
    void aPortInUseIsNamed() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + taken.getLocalPort();
            assertThat(Invocation.of("run", pipeline, "--listen", address).failedWith(1))
                    .contains(address);
            assertThat(Invocation.of("warehouse", pipeline, "--listen", address).failedWith(1))
                    .contains(address);
        }
    }

    @Test
    void anUnreachableDatabaseOrServiceIsNamedWithoutItsPassword() throws IOException {
        String address = FreshetProcess.freeAddress();
        List<String> warehouse = List.of("--warehouse", "jdbc:mysql://" + address + "/dw?user=etl&password=hunter2");
        for (Invocation failed : List.of(
                Invocation.of("load", pipeline, sales, warehouse),
                Invocation.of("sql", pipeline, "select 1", warehouse),
                Invocation.of("validate", pipeline, "--connect", warehouse),
                Invocation.of("send", pipeline, sales, "--to", address, "--patience", "100ms"))) {
            assertThat(failed.failedWith(1)).contains(address).doesNotContain("hunter2");
        }
    }

    @Test
    void listeningBeyondLoopbackNeedsTlsAndAToken() {
        assertThat(Invocation.of("run", pipeline, "--listen", "0.0.0.0:0").failedWith(2))
                .contains("security.tls and security.token", "--insecure");
    }

    @Test
    void anEditThatChangesResultsIsRefusedAndTuningIsNot() throws IOException {
        load().exitedWith(0);
        Files.writeString(pipeline, PIPELINE + "engine: {workers: 1}");
        load().exitedWith(0);
        Files.writeString(pipeline, PIPELINE.replace("> 0", "> 5"));
        assertThat(load().failedWith(2)).contains("step checked has changed");
    }

    @Test
    void aWarehouseFromABackupIsAStop() throws IOException {
        Path backup = backUpThenLoadMore();
        Files.copy(
                backup.resolve("warehouse.duckdb"),
                data.resolve("warehouse.duckdb"),
                StandardCopyOption.REPLACE_EXISTING);
        assertThat(load().failedWith(1)).contains("wiped or restored");
    }

    @Test
    void aDataFolderFromABackupIsAStop() throws IOException {
        Path backup = backUpThenLoadMore();
        Files.copy(
                data.resolve("warehouse.duckdb"),
                backup.resolve("warehouse.duckdb"),
                StandardCopyOption.REPLACE_EXISTING);
        assertThat(Invocation.of("load", pipeline, sales, "--data-dir", backup).failedWith(1))
                .contains("older copy");
    }

    @Test
    void aWipedLogIsAStop() throws IOException {
        load().exitedWith(0);
        DurableFiles.deleteTree(data.resolve("log"));
        assertThat(load().failedWith(1)).contains("log");
        assertThat(Invocation.rows(pipeline, "select count(*) from sale")).containsExactly("1");
    }

    @Test
    void everyCommandHasHelpAndAVersion() {
        assertThat(Invocation.of("--help").exitedWith(0).out()).contains("demo", "rejects");
        assertThat(Invocation.of("load", "--help").exitedWith(0).out()).contains("--data-dir");
        assertThat(Invocation.of("help", "load").exitedWith(0).out()).contains("--data-dir");
        assertThat(Invocation.of("--version").exitedWith(0).out()).startsWith("freshet ");
    }

    @Test
    void theDemoEndsWithTablesThatEqualBatchSql() {
        String out = Invocation.of("demo", "--seconds", "1").exitedWith(0).out();
        assertThat(out.lines().filter(line -> line.endsWith("equal to batch SQL over what was sent")))
                .hasSize(4);
    }

    private Invocation load() {
        return Invocation.of("load", pipeline, "sales=" + sales);
    }

    private Path backUpThenLoadMore() throws IOException {
        load().exitedWith(0);
        Path backup = folder.resolve("backup");
        try (Stream<Path> paths = Files.walk(data)) {
            for (Path path : paths.toList()) {
                Files.copy(path, backup.resolve(data.relativize(path)));
            }
        }
        Files.writeString(sales, "jam,2\n", APPEND);
        load().exitedWith(0);
        return backup;
    }
}
