package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.bytes.Digest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostingTest {
    private static final String TILL = "the-token-of-the-till";
    private static final String SHOP = """
            name: shop
            sources:
              sales: {columns: {id: int not null}}
              refunds: {columns: {id: int}}
            tables:
              sales: {from: sales}
              refunds: {from: refunds}
            """;

    private final HttpClient client = HttpClient.newHttpClient();

    @TempDir
    private Path folder;

    @Test
    void aBodyCountsOnceForEachKeyAlsoAfterARestart() throws IOException {
        Path pipeline = Files.writeString(folder.resolve("shop.yaml"), SHOP);
        String many = "id\n" + "7\n".repeat(30_000);
        try (Serving service = serve(pipeline)) {
            assertThat(post(service, "sales", "id\n1\nx\n", "Idempotency-Key", "a", "Content-Type", "text/csv"))
                    .contains("\"duplicate\":false", "\"rows\":2", "\"rejected\":1");
            List<CompletableFuture<String>> racing = Stream.generate(() ->
                            CompletableFuture.supplyAsync(() -> post(service, "sales", many, "Idempotency-Key", "b")))
                    .limit(4)
                    .toList();
            assertThat(racing.stream().map(CompletableFuture::join))
                    .filteredOn(reply -> reply.contains("\"duplicate\":false"))
                    .hasSize(1);
            for (int time = 0; time < 2; time++) {
                assertThat(post(service, "sales?wait=staged", "{\"id\": 2}")).startsWith("20");
            }
            assertThat(post(service, "sales", "name\nx\n", "Idempotency-Key", "c"))
                    .startsWith("400");
            assertThat(post(service, "sales", "id\n8\n", "Origin", "https://elsewhere.example"))
                    .startsWith("403");
            assertThat(post(service, "sale", "id\n1\n")).startsWith("404").contains("did you mean \"sales\"");
            assertThat(post(service, "sales", " ".repeat((16 << 20) + 1))).startsWith("413");
        }
        try (Serving service = serve(pipeline)) {
            assertThat(post(service, "sales", many, "Idempotency-Key", "b")).contains("\"duplicate\":true");
            assertThat(post(service, "sales", "id\n9\n", "Idempotency-Key", "a"))
                    .startsWith("409");
            assertThat(post(service, "sales", "id\n3\n", "Idempotency-Key", "c"))
                    .contains("\"duplicate\":false");
        }
        assertThat(Invocation.rows(pipeline, "select id, count(*) from sales group by id order by id"))
                .containsExactly("1,1", "2,2", "3,1", "7,30000");
    }

    @Test
    void anArrayGivesARowForEachObjectAndNestedMembersAreFoundByPath() throws IOException {
        Path pipeline = Files.writeString(
                folder.resolve("shop.yaml"),
                SHOP.replace("{id: int not null}", "{id: int not null, customer_name: text, tags: json}"));
        String body = """
                [{"id": 1, "customer": {"name": "Ann"}, "tags": [ 7 ]}, {"id": "x"},
                 {"id": 2, "customer": null}]""";
        try (Serving service = serve(pipeline)) {
            assertThat(post(service, "sales", body, "Content-Type", "application/json"))
                    .contains("\"rows\":3", "\"rejected\":1");
        }
        assertThat(Invocation.rows(pipeline, "select id, customer_name, tags from sales order by id"))
                .containsExactly("1,Ann,[7]", "2,,");
    }

    /** All of these keys fall in one lane, which some 12,800 ordinary keys would fill as far. */
    @Test
    void aKeyOutlastsItsLanesCursorAndAKill() throws IOException {
        Path pipeline = Files.writeString(folder.resolve("shop.yaml"), SHOP);
        List<String> keys = Stream.iterate(0, number -> number + 1)
                .map(number -> "key " + number)
                .filter(key -> Math.floorMod(Digest.fingerprint(key), 64) == 0)
                .limit(200)
                .toList();
        try (FreshetProcess killed = FreshetProcess.serving(folder, "run", pipeline, "--listen", "0", "--http", "0")) {
            String address = Serving.address(killed.output(), "status");
            for (String key : keys) {
                assertThat(post(address, "sales?wait=staged", "id\n1\n", "Idempotency-Key", key))
                        .contains("\"duplicate\":false");
            }
        }
        try (Serving service = serve(pipeline)) {
            for (int repeated : List.of(0, 1, 9, 10, 189, 190, 199)) {
                assertThat(post(service, "sales", "id\n1\n", "Idempotency-Key", keys.get(repeated)))
                        .contains("\"duplicate\":true");
            }
            assertThat(post(service, "sales", "id\n2\n", "Idempotency-Key", keys.get(0)))
                    .startsWith("409");
        }
        assertThat(Invocation.rows(pipeline, "select count(*) from sales")).containsExactly("200");
    }

    @Test
    void aSendersTokenWritesOnlyItsSources() throws IOException {
        Path pipeline = Files.writeString(
                folder.resolve("shop.yaml"),
                SHOP + "security: {senders: {till: {token: " + TILL + ", sources: [sales]}}}");
        try (Serving service = serve(pipeline)) {
            assertThat(post(service, "sales", "id\n1\n")).startsWith("401");
            assertThat(post(service, "refunds", "id\n2\n", "Authorization", "Bearer " + TILL))
                    .startsWith("403");
            assertThat(post(service, "sales", "id\n3\n", "Authorization", "Bearer " + TILL))
                    .startsWith("20");
        }
        assertThat(Invocation.rows(pipeline, "select id from sales union all select id from refunds"))
                .containsExactly("3");
    }

    private static Serving serve(Path pipeline) {
        return new Serving("run", pipeline, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0");
    }

    private String post(Serving service, String target, String body, String... headers) {
        return post(service.address("status"), target, body, headers);
    }

    private String post(String address, String target, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address).resolve("/sources/" + target))
                .POST(HttpRequest.BodyPublishers.ofString(body));
        HttpResponse<String> reply = client.sendAsync(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        return reply.statusCode() + " " + reply.body();
    }
}
