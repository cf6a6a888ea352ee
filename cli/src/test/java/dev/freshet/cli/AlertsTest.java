package dev.freshet.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertsTest {
    private static final String PIPELINE = """
            name: till
            sources:
              sales:
                key: [id]
                columns: {id: bigint, amount: bigint, note: text}
            steps:
              large: {from: sales, filter: amount > 100}
            tables:
              sale: {from: sales}
            alerts:
              large_sale:
                from: large
                webhook: %s
                headers: {Authorization: Bearer hunter2}
            """;
    private static final String SMALL_OUTBOX = "    max_size: 64KiB\n";

    @TempDir
    Path folder;

    @AutoClose
    private final WebhookServer webhook;

    AlertsTest() throws IOException {
        webhook = new WebhookServer();
    }

    @Test
    void theTickerExamplePostsItsAlertsOnce() {
        Path example = Path.of(System.getProperty("freshet.root"), "examples/ticker");
        for (int run = 0; run < 2; run++) {
            Invocation.in(
                            Map.of("WEBHOOK", webhook.url()),
                            "load",
                            example.resolve("pipeline.yaml"),
                            "quotes=" + example.resolve("quotes.csv"),
                            "--data-dir",
                            folder)
                    .exitedWith(0);
        }
        assertThat(webhook.posts)
                .allSatisfy(post -> assertThat(post.body().get("id").asText()).isEqualTo(post.key()))
                .extracting(post ->
                        post.body().get("alert").asText() + " " + post.body().at("/row/price"))
                .containsExactlyInAnyOrder("imclone_drop 41.99", "imclone_drop 41.8", "microsoft_below_average 26.58");
    }

    @Test
    void aDeadWebhookStallsNoLoadAndGetsItsAlertsAfterAKill() throws IOException {
        Path pipeline = pipeline("");
        webhook.status = 500;
        try (FreshetProcess service = FreshetProcess.serving(folder, "run", pipeline, "--listen", "0")) {
            send(pipeline, "first.csv", "1,500,insert\n2,5,insert\n1,600,update\n3,700,insert\n3,,delete\n");
            patiently().until(() -> webhook.posts.size() > 1);
            String status = Invocation.of("status", pipeline).exitedWith(0).out();
            assertThat(status).contains("till: degraded", "alert large_sale: the webhook answers with status 500");
            assertThat(status + service.output()).doesNotContain("secret-path", "hunter2");
        }
        String firstId = webhook.posts.get(0).key();
        webhook.status = 204;
        try (Serving unused = new Serving("run", pipeline, "--listen", "0")) {
            send(pipeline, "second.csv", "4,800,insert\n");
        }
        assertThat(webhook.taken("/row/amount")).containsExactly("500", "600", "700", "800");
        assertThat(webhook.taken("/id")).startsWith(firstId).doesNotHaveDuplicates();
        assertThat(webhook.posts).extracting(WebhookServer.Post::authorization).containsOnly("Bearer hunter2");
    }

    @Test
    void alertsGoOnThroughAnOutageWhoseBacklogNoMemoryHolds() throws Exception {
        Path pipeline = pipeline(
                "engine: {memory: 1MiB}\nwarehouse: {services: \"http://" + FreshetProcess.freeAddress() + "\"}\n");
        Serving warehouse = new Serving("warehouse", pipeline);
        try (Serving service = new Serving("run", pipeline, "--listen", "0");
                FlowRegulator till = FlowRegulator.builder("till", folder.resolve("spool"))
                        .to(service.address("senders"))
                        .open()) {
            warehouse.close();
            Source sales = till.source("sales", Schema.parse("id: bigint", "amount: bigint", "note: text"), "id");
            // Half as much again as a loader holds.
            String note = "x".repeat(32 << 10);
            for (long row = 100; row < 3_100; row++) {
                sales.insert(row, 1L, row + note);
            }
            sales.insert(10L, 999L, "the last");
            patiently().until(() -> webhook.taken("/row/note").contains("the last"));

            Invocation check = Invocation.of("status", pipeline, "--max-staleness", "1ms");
            assertThat(check.failedWith(1)).contains("sale is ", " stale, which is more than 1 ms");
            assertThat(check.out()).contains("till: outage").containsPattern("last error +\\d+ s ago, group default");
        }
    }

    @Test
    void aFullOutboxHoldsSendersBackAndLosesNothingAcrossAStop() throws IOException {
        Path pipeline = pipeline(SMALL_OUTBOX);
        HttpClient client = HttpClient.newHttpClient();
        webhook.status = 500;
        try (Serving unused = new Serving("run", pipeline, "--listen", "0")) {
            Invocation.of("send", pipeline, largeSales(1, 100)).exitedWith(0);
        }
        try (Serving service = new Serving("run", pipeline, "--listen", "0", "--http", "0")) {
            Path more = largeSales(101, 110);
            var held = CompletableFuture.supplyAsync(() -> Invocation.of("send", pipeline, more));
            String reason = "alert large_sale: senders are held back, as its outbox reached max_size";
            patiently()
                    .until(() -> Serving.get(client, service.address("status") + "/api/status")
                            .contains("\"connected\":true"));
            assertThat(Serving.get(client, service.address("status") + "/health"))
                    .startsWith("503")
                    .contains("holding", reason);
            assertThat(Invocation.of("status", pipeline).out()).contains("till: holding", reason);
            HttpRequest post = HttpRequest.newBuilder(URI.create(service.address("status") + "/sources/sales"))
                    .POST(HttpRequest.BodyPublishers.ofString("id,amount\n999,999\n"))
                    .build();
            HttpResponse<String> refusal =
                    client.sendAsync(post, HttpResponse.BodyHandlers.ofString()).join();
            assertThat(refusal.statusCode() + refusal.body()).startsWith("503").contains(reason);
            assertThat(Invocation.rows(pipeline, "select count(*) from sale")).containsExactly("100");
            assertThat(held).isNotDone();

            webhook.status = 204;
            held.join().exitedWith(0);
            patiently().until(() -> webhook.taken("/row/id").contains("110"));
        }
        assertThat(webhook.taken("/row/id")).isEqualTo(ids(1, 110));
    }

    @Test
    void aLoadThatFillsTheOutboxEndsAndTheNextPostsAll() throws IOException {
        Path pipeline = pipeline(SMALL_OUTBOX);
        webhook.status = 500;
        Invocation.of("load", pipeline, largeSales(1, 100)).exitedWith(0);
        webhook.status = 204;
        Invocation.of("load", pipeline, largeSales(101, 200)).exitedWith(0);
        assertThat(webhook.taken("/row/id")).isEqualTo(ids(1, 200));
    }

    @Test
    void anAlertThatMayDropHoldsNobodyBack() throws IOException {
        Path pipeline = pipeline(SMALL_OUTBOX + "    when_full: drop\n");
        webhook.status = 500;
        try (Serving unused = new Serving("run", pipeline, "--listen", "0")) {
            Invocation.of("send", pipeline, largeSales(1, 100)).exitedWith(0);
            Invocation.of("send", pipeline, largeSales(101, 110)).exitedWith(0);
            assertThat(Invocation.of("status", pipeline).out()).contains("till: dropping", "dropped for good");
        }
    }

    @Test
    void mistakesAreNamedWithoutShowingTheUrl() throws IOException {
        Path pipeline = folder.resolve("till.yaml");
        Files.writeString(pipeline, PIPELINE.formatted("ftp://host/secret-path"));
        assertThat(Invocation.of("validate", pipeline, "--connect").failedWith(2))
                .contains("till.yaml:13:14", "http://HOST/PATH")
                .doesNotContain("secret-path");
        Files.writeString(pipeline, PIPELINE.formatted(webhook.url()).replace("from: large", "from: larg"));
        assertThat(Invocation.of("validate", pipeline).failedWith(2)).contains("did you mean \"large\"");
    }

    private Path pipeline(String more) throws IOException {
        return Files.writeString(folder.resolve("till.yaml"), PIPELINE.formatted(webhook.url()) + more);
    }

    private void send(Path pipeline, String file, String rows) throws IOException {
        String csv = "id,amount,_op,note\n" + rows.replace("\n", ",\n");
        Invocation.of("send", pipeline, Files.writeString(folder.resolve(file), csv))
                .exitedWith(0);
    }

    /** A file of sales that each raise an alert of over 1 KiB. */
    private Path largeSales(int first, int last) throws IOException {
        return Files.writeString(
                folder.resolve("sales-" + first + ".csv"),
                ids(first, last).stream()
                        .map(id -> id + ",500," + "x".repeat(1 << 10) + "\n")
                        .collect(joining("", "id,amount,note\n", "")));
    }

    private static List<String> ids(int first, int last) {
        return IntStream.rangeClosed(first, last).mapToObj(String::valueOf).toList();
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(2));
    }
}
