package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.testing.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent and the service together, on a real broker. */
class KafkaTest {
    private static final String PLACEHOLDER = "__debezium_unavailable_value";
    private static final String PIPELINE = """
            name: shop
            timezone: America/New_York
            sources:
              orders:
                key: [id]
                columns: {id: int, qty: int, note: text, photo: bytes, placed: instant}
                kafka: {brokers: "%s", topic: %s, time_units: {placed: millis}}
            tables:
              orders: {from: orders}
            """;

    private final String topic = UUID.randomUUID().toString();
    private final Map<String, Object> options =
            Map.of("bootstrap.servers", KafkaBroker.shared().address());

    @AutoClose
    private final Admin admin = Admin.create(options);

    @AutoClose
    private final KafkaProducer<String, String> producer =
            new KafkaProducer<>(oneRequestAtATime(options), new StringSerializer(), new StringSerializer());

    @TempDir
    private Path folder;

    private Path pipeline;

    @Test
    void debeziumsMessagesMeanWhatTheSourceDid() throws Exception {
        createTopic(Map.of());
        byte[] bytes = PLACEHOLDER.getBytes(US_ASCII);
        String base64 = Base64.getEncoder().encodeToString(bytes);
        List<String> forms = List.of(
                "'" + PLACEHOLDER + "'",
                "'" + base64 + "'",
                "'" + HexFormat.of().formatHex(bytes) + "'",
                "[ '" + PLACEHOLDER + "' ]",
                "['" + base64 + "']",
                "['" + UUID.nameUUIDFromBytes(bytes) + "']",
                Arrays.toString(bytes),
                "{'" + PLACEHOLDER + "': '" + PLACEHOLDER + "'}",
                "'{\\'" + PLACEHOLDER + "\\':\\'" + PLACEHOLDER + "\\'}'");
        for (int id = 0; id < forms.size(); id++) {
            String update = "{'id': " + id + ", 'qty': %d, 'note': " + forms.get(id) + ", 'photo': '" + base64 + "'}";
            send(id, "{'id': " + id + ", 'qty': 1, 'note': 'long', 'photo': 'YWJj'}");
            send(id, update.formatted(2));
            send(id, "{'op': 'u', 'before': null, 'after': " + update.formatted(3) + "}");
        }
        send(20, "{'id': 20, 'note': 'moves'}");
        send(20, "{'op': 'u', 'before': {'id': 20}, 'after': {'id': 21, 'note': '" + PLACEHOLDER + "'}}");
        send(22, "{'id': 22, 'note': ['" + PLACEHOLDER + "', 'is only a word here']}");
        String timed =
                "{'schema': {'fields': [{'field': 'placed', 'name': '%s'}]}, 'payload': {'id': %d, 'placed': 1782907200000}}";
        send(30, "{'id': 30, 'placed': 1782907200000}");
        send(31, timed.formatted("org.apache.kafka.connect.data.Timestamp", 31));
        send(32, timed.formatted("io.debezium.time.Timestamp", 32));

        try (Serving service = serve();
                Serving agent = new Serving("agent", pipeline)) {
            expect(
                    "select placed from orders where id >= 30 order by id",
                    "2026-07-01T12:00:00Z",
                    "2026-07-01T12:00:00Z",
                    "2026-07-01T16:00:00Z");
            expect("select qty, note, hex(photo), count(*) from orders where id < 20 group by all", "3,long,616263,9");
            expect("select id, note from orders where id in (20, 21)", "21,moves");
            expect("select id from orders where note like '%only a word%'", "22");
            expect("select count(*) from freshet_rejects", "0");
        }
    }

    @Test
    void nestedMessagesAreUnnestedAndATruncateEmptiesTheSource() throws Exception {
        createTopic(Map.of("cleanup.policy", "compact"));
        send(1, """
                [{'id': 1, 'customer': {'name': 'Ann'}, 'day': 20487, 'items': [{'sku': 'A'}, {'sku': 'B'}]},
                 {'id': 'x'}, {'id': 'y'}, {'id': 2, 'customer': {'name': 'Bob'}, 'items': [{'sku': 'C'}]}]""");
        send(2, "{'op': 'u', 'after': {'id': 2, 'customer': {'name': 'Bob'}, 'items': '[{\\'sku\\': \\'D\\'}]'}}");
        String lines = "select id, line, customer_name, day, sku from lines order by id, line";
        try (Serving service = serve("""
                name: shop
                sources:
                  orders:
                    key: [id]
                    columns: {id: int, customer_name: text, day: date, items: json}
                    format: {time_units: {day: days}}
                    kafka: {brokers: "%s", topic: %s}
                steps:
                  each: {from: orders, unnest: {array: items, as: item, index: line}}
                  skus: {from: each, derive: {sku: "json_value(item, '$.sku')"}}
                tables:
                  lines: {from: skus}
                """)) {
            try (Serving agent = new Serving("agent", pipeline)) {
                expect(lines, "1,1,Ann,2026-02-03,A", "1,2,Ann,2026-02-03,B", "2,1,Bob,,D");
                expect("select count(*) from freshet_rejects", "2");
                send(0, "{'op': 't', 'source': {'connector': 'postgresql', 'table': 'orders'}}");
                send(3, "{'id': 3, 'items': [{'sku': 'E'}]}");
                expect(lines, "3,1,,,E");
            }
            send(4, "{'id': 4, 'items': [{'sku': 'F'}]}");
            try (Serving agent = new Serving("agent", pipeline, "--resnapshot", "orders")) {
                expect(lines, "3,1,,,E", "4,1,,,F");
            }
        }
    }

    @Test
    void aBacklogInSeveralPartitionsClosesNoWindowEarly() throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, 3, (short) 1))).all().get();
        long start = System.currentTimeMillis() - Duration.ofHours(1).toMillis();
        List<Future<?>> sends = new ArrayList<>();
        for (int second = 0; second < 3_000; second++) {
            long millis = start + 1_000L * second;
            sends.add(producer.send(new ProducerRecord<>(topic, second % 3, millis, null, "{\"at\": " + millis + "}")));
        }
        // A send that fails must not be taken for a row that Freshet has lost.
        for (Future<?> send : sends) {
            send.get();
        }
        String yaml = """
                name: clicks
                sources:
                  clicks: {columns: {at: instant}, kafka: {brokers: "%s", topic: %s, time_units: {at: millis}}}
                steps:
                  timed: {from: clicks, filter: at is not null}
                  minutes: {from: timed, aggregate: {window: {time: at, size: 1m, lateness: 1m}, values: {n: count(*)}}}
                tables:
                  minutes: {from: minutes}
                """;

        try (Serving service = serve(yaml);
                Serving agent = new Serving("agent", pipeline)) {
            expect("select sum(n) + (select count(*) from freshet_rejects) from minutes", "3000");
            assertThat(Invocation.rows(pipeline, "select count(*) from freshet_rejects"))
                    .containsExactly("0");
        }
    }

    @Test
    void aTombstoneThatCompactionTookStopsTheAgentAndReadingAgainDeletesItsKey() throws Exception {
        createCompactedTopic(Duration.ZERO);
        IntStream.rangeClosed(1, 5).forEach(id -> send(id, "{'id': " + id + "}"));
        try (Serving service = serve()) {
            try (Serving agent = new Serving("agent", pipeline)) {
                expect("select count(*) from orders", "5");
            }
            List.of(1, 2, 3).forEach(id -> send(id, null));
            send(4, "not JSON");
            var unused = producer.send(new ProducerRecord<>(topic, "no key of the source", "not JSON"));
            compactAway(5, 7);

            for (int start = 0; start < 2; start++) {
                assertThat(Invocation.of("agent", pipeline).failedWith(1))
                        .contains(topic, "tombstones", "compaction", "offsets 5 to 7", "--resnapshot orders");
            }
            try (Serving agent = new Serving("agent", pipeline, "--resnapshot", "orders")) {
                expect("select id from orders order by id", "4", "5", "99");
                expect("select count(*) from freshet_rejects", "2");
            }
            send(5, null);
            try (Serving agent = new Serving("agent", pipeline)) {
                expect("select id from orders order by id", "4", "99");
            }
        }
    }

    @Test
    void compactionThatKeepsTombstonesStopsNothing() throws Exception {
        createCompactedTopic(Duration.ofDays(1));
        IntStream.rangeClosed(1, 2).forEach(id -> send(id, "{'id': " + id + ", 'qty': 1}"));
        try (Serving service = serve()) {
            try (Serving agent = new Serving("agent", pipeline)) {
                expect("select count(*) from orders", "2");
            }
            send(1, "{'id': 1, 'qty': 2}");
            send(1, "{'id': 1, 'qty': 3}");
            send(2, null);
            compactAway(2, 2);
            try (Serving agent = new Serving("agent", pipeline)) {
                expect("select id, qty from orders where id < 99", "1,3");
            }
        }
    }

    private void createCompactedTopic(Duration tombstoneRetention) throws Exception {
        createTopic(Map.of(
                "cleanup.policy", "compact",
                "delete.retention.ms", Long.toString(tombstoneRetention.toMillis()),
                "segment.ms", "1",
                "min.cleanable.dirty.ratio", "0"));
    }

    private void createTopic(Map<String, String> settings) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(settings)))
                .all()
                .get();
    }

    /** Writes key 99, which closes a segment each time, until the broker's cleaner has removed that range of offsets. */
    private void compactAway(long first, long last) {
        TopicPartition partition = new TopicPartition(topic, 0);
        try (var consumer = new KafkaConsumer<>(options, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(partition));
            patiently().untilAsserted(() -> {
                send(99, "{'id': 99}");
                producer.flush();
                List<Long> left = new ArrayList<>();
                for (consumer.seek(partition, first); left.isEmpty(); ) {
                    consumer.poll(Duration.ofMillis(100)).forEach(message -> left.add(message.offset()));
                }
                assertThat(left.get(0)).isGreaterThan(last);
            });
        }
    }

    private void send(int key, String json) {
        var unused = producer.send(
                new ProducerRecord<>(topic, Integer.toString(key), json == null ? null : json.replace('\'', '"')));
    }

    private Serving serve() throws IOException {
        return serve(PIPELINE);
    }

    private Serving serve(String yaml) throws IOException {
        pipeline = Files.writeString(
                folder.resolve("shop.yaml"), yaml.formatted(KafkaBroker.shared().address(), topic));
        return new Serving("run", pipeline, "--listen", "0");
    }

    private void expect(String query, String... rows) {
        patiently()
                .untilAsserted(
                        () -> assertThat(Invocation.rows(pipeline, query)).containsExactly(rows));
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(1)).pollDelay(Duration.ZERO).pollInSameThread();
    }

    /** A new partition may turn the first batch away. If the second were then taken, the first could never follow. */
    private static Map<String, Object> oneRequestAtATime(Map<String, Object> options) {
        Map<String, Object> all = new HashMap<>(options);
        all.put("max.in.flight.requests.per.connection", 1);
        return all;
    }
}
