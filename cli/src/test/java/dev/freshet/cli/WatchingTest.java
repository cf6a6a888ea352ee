package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.RunningServices;
import dev.freshet.adsa.deploy.ServiceClient;
import dev.freshet.adsa.watch.StepTap;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code status}, {@code top}, {@code tap}, {@code /health} and {@code /metrics} on one running service. */
class WatchingTest {
    private static final String PIPELINE = """
            name: till
            sources:
              sales:
                columns: {amount: bigint}
              prices:
                key: [item]
                columns: {item: text, price: "decimal(30,2)"}
              clicks:
                columns: {page: int, unread: text}
            steps:
              checked: {from: sales, check: {positive: amount > 0}}
              pages: {from: clicks, select: [page]}
            tables:
              sale: {from: checked}
              price: {from: prices}
              click: {from: pages}
            """;

    @TempDir
    static Path folder;

    private static Path pipeline;
    private static Path data;
    private static Serving service;

    @BeforeAll
    static void start() throws IOException {
        pipeline = Files.writeString(folder.resolve("till.yaml"), PIPELINE);
        data = folder.resolve(".freshet/till");
        service = new Serving("run", pipeline, "--listen", "0", "--http", "0");
        send("sales", "amount\n1\n2\n-3\n").exitedWith(3);
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    void statusSaysThatAllIsWell() {
        assertThat(Invocation.of("status", pipeline, "--max-staleness", "1m")
                        .exitedWith(0)
                        .out())
                .contains("till: running", "caught up", "1 by checked", "last error  none")
                .containsPattern("sale +default +0 ms")
                .containsPattern("0 ms +0 .*sales.csv");
        assertThat(Invocation.of("status", pipeline, "--format", "json").out())
                .contains("\"state\":\"running\"", "\"rejected\":1");
        assertThat(Invocation.of("status", pipeline, "--of", "sael").failedWith(2))
                .contains("no table or view \"sael\"");
    }

    @Test
    void theServiceIsFoundByItsFolderItsAddressOrItsLink() throws Exception {
        Invocation.of("status", "--data-dir", data).exitedWith(0);
        Invocation.of("status", "--http", service.address("status")).exitedWith(0);
        assertThat(Invocation.of("status", "--data-dir", folder).failedWith(1)).contains("no service runs on");

        Map<String, String> home = Map.of("HOME", folder.toString());
        try (AutoCloseable unused = new RunningServices(home).list(new DataFolder(data))) {
            assertThat(Invocation.in(home, "status").exitedWith(0).out()).startsWith("till: running");
        }
        assertThat(Invocation.in(home, "status").failedWith(1))
                .contains("pass its pipeline file, --data-dir or --http");
        assertThat(new RunningServices(Map.of()).near(folder)).containsExactly(new DataFolder(data));
    }

    @Test
    void topShowsEachStep() {
        String pages = Invocation.of("top", pipeline, "--count", "2", "--every", "100ms")
                .exitedWith(0)
                .out();
        assertThat(pages.lines().filter(line -> line.matches("checked +check +\\S+ +\\S+ +2 +0 .*")))
                .hasSize(2);
    }

    @Test
    void tapPrintsChangesWithAllTheirDigits() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(out, err, Map.of(), false);
        CompletableFuture<Integer> tap = CompletableFuture.supplyAsync(
                () -> Freshet.run(terminal, new StopSignal(), "tap", "price", pipeline.toString(), "--count", "3"),
                command -> new Thread(command).start());
        await().atMost(Duration.ofMinutes(1)).until(() -> err.toString(UTF_8).contains("tapping"));
        send("prices", "item,price\ntea\u009b,12345678901234567890.10\ntea\u009b,2.00\n");

        assertThat(tap).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(0);
        assertThat(out.toString(UTF_8)).isEqualTo("""
                {"item":"tea\\u009b","price":12345678901234567890.10}
                {"_op":"delete","item":"tea\\u009b","price":12345678901234567890.10}
                {"item":"tea\\u009b","price":2.00}
                """);
        assertThat(Invocation.of("tap", "checkd", pipeline).failedWith(2)).contains("did you mean \"checked\"");
        assertThat(Invocation.of("tap", "checked", "--http", service.address("status"))
                        .failedWith(1))
                .contains("needs a token");
    }

    @Test
    void aTapThatIsNotReadMissesRowsAndHoldsNoneBack() throws IOException, InterruptedException {
        ServiceClient client = ServiceClient.on(new DataFolder(data)).orElseThrow();
        long from = client.get("/api/tap/clicks", StepTap.Rows.class).next();
        send("clicks", "page,unread\n" + "1,a\n".repeat(4_999) + "2,b\n").exitedWith(0);

        StepTap.Rows news = client.get("/api/tap/clicks?from=" + from, StepTap.Rows.class);
        assertThat(news.missed()).isEqualTo(4_000);
        assertThat(news.rows()).hasSize(1_000).endsWith(new StepTap.Row(1, "{\"page\":2}"));
        assertThat(news.unread()).containsExactly("unread");
    }

    @Test
    void healthAndMetricsFollowTheirConventions() {
        HttpClient client = HttpClient.newHttpClient();
        assertThat(Serving.get(client, service.address("status") + "/health?probe"))
                .startsWith("200 {\"state\":\"running\",\"groups\":[{\"name\":\"default\",\"state\":\"running\"");
        String metrics = Serving.get(client, service.address("status") + "/metrics");
        assertThat(metrics.lines())
                .contains(
                        "freshet_group_state{group=\"default\",state=\"running\"} 1.0",
                        "freshet_group_state{group=\"default\",state=\"halted\"} 0.0",
                        "freshet_step_input_rows_total{step=\"checked\"} 3.0",
                        "freshet_step_output_rows_total{step=\"checked\"} 2.0",
                        "freshet_step_rejected_rows_total{step=\"checked\"} 1.0",
                        "freshet_step_rejected_rows_total{step=\"pages\"} 0.0",
                        "# TYPE freshet_commit_freshness_seconds histogram");
        assertThat(metrics).containsPattern("freshness_seconds_bucket\\{group=\"default\",le=\"\\+Inf\"} [1-9]");
        assertThat(metrics.lines().filter(line -> line.startsWith("# TYPE")))
                .allMatch(line -> line.matches("# TYPE freshet_[a-z_]+ (counter|gauge|histogram)"))
                .allMatch(line -> line.endsWith(" counter") == line.contains("_total "));
    }

    private static Invocation send(String source, String csv) throws IOException {
        return Invocation.of("send", pipeline, source + "=" + Files.writeString(folder.resolve(source + ".csv"), csv));
    }
}
