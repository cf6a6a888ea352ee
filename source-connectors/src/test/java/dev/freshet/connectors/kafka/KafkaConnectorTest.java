package dev.freshet.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.connectors.agent.Damage;
import dev.freshet.connectors.agent.RecordingStaging;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.type.Limits;
import dev.freshet.testing.KafkaBroker;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KafkaConnectorTest {
    private static final int KEYS = 5_000;

    private static Admin admin;
    private static KafkaProducer<String, String> producer;

    private final RecordingStaging staging = new RecordingStaging();
    private final String topic = UUID.randomUUID().toString();

    @BeforeAll
    static void connect() {
        admin = Admin.create(
                Map.<String, Object>of("bootstrap.servers", KafkaBroker.shared().address()));
        producer = producer(Map.of("enable.idempotence", "false"));
    }

    @AfterAll
    static void hangUp() {
        if (admin != null) {
            admin.close();
            producer.close();
        }
    }

    @BeforeEach
    void createTopic() throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, 2, (short) 1))).all().get();
    }

    @Test
    void eachMessageArrivesOnceAcrossARestart() throws Exception {
        send(0, "1", "{\"id\": 1}");
        send(1, "2", "{\"op\": \"c\", \"after\": {\"id\": 2}}");
        try (var run = run("earliest", false)) {
            run.expect(() -> assertThat(staging.history("orders")).containsExactlyInAnyOrder("1", "2"));
        }
        send(0, "1", "not JSON");
        send(0, "1", null);
        try (var run = run("earliest", false)) {
            run.expect(() -> assertThat(staging.history("orders")).containsExactlyInAnyOrder("1", "2", "-1"));
        }
        assertThat(staging.rejects()).containsExactly("the message is not JSON");
        Damage.assertHarmless(staging.cursors().get(0), cursor -> TopicCursor.parse(cursor, "orders"));
    }

    @Test
    void theLatestStartHoldsAcrossARestartAndAnAbortedTransactionIsNotRead() throws Exception {
        send(0, "1", "{\"id\": 1}");
        run("latest", false).close();
        try (var aborting = producer(Map.of("transactional.id", topic))) {
            aborting.initTransactions();
            aborting.beginTransaction();
            aborting.send(new ProducerRecord<>(topic, 0, "2", "{\"id\": 2}")).get();
            aborting.abortTransaction();
        }
        send(0, "3", "{\"id\": 3}");
        try (var run = run("latest", false)) {
            run.expect(() -> assertThat(staging.history("orders")).containsExactly("3"));
        }
    }

    @Test
    void messagesThatRetentionHasTakenHaltUntilTheTopicIsReadAgain() throws Exception {
        run("earliest", false).close();
        send(0, "1", "{\"id\": 1}");
        send(0, "2", "{\"id\": 2}");
        expire(0, 1);
        assertThat(run("earliest", false).failure()).hasMessageContainingAll("no longer has", "--resnapshot orders");
        try (var run = run("earliest", true)) {
            run.expect(() -> assertThat(staging.history("orders")).containsExactly("2"));
        }
    }

    @Test
    void readingAgainKeepsTheKeysWhoseMessagesHaveExpired() throws Exception {
        send(0, "1", "{\"id\": 1}");
        try (var run = run("earliest", false)) {
            run.expect(() -> assertThat(staging.table("orders")).containsExactly("1"));
        }
        send(0, "2", "{\"id\": 2}");
        expire(0, 1);
        try (var run = run("earliest", true)) {
            awaitCaughtUp(run);
        }
        assertThat(staging.table("orders")).containsExactly("1", "2");
        assertThat(staging.notices()).singleElement().asString().contains("is kept", "as a snapshot");
    }

    @Test
    void aTopicThatWasMadeAgainIsReadAsASnapshotThatOutlastsACrash() throws Exception {
        send(0, "1", "{\"id\": 1}");
        send(0, "2", "{\"id\": 2}");
        try (var run = run("earliest", false)) {
            awaitCaughtUp(run);
        }
        admin.deleteTopics(List.of(topic)).all().get();
        createTopic();
        try (var unaware = producer(Map.of())) {
            unaware.send(new ProducerRecord<>(topic, 0, "2", "{\"id\": 2}")).get();
        }
        assertThat(run("earliest", false).failure()).hasMessageContainingAll("made again", "--resnapshot orders");

        staging.afterCommit(() -> {
            if (staging.history("orders").size() == 3) {
                throw new IllegalStateException("a crash");
            }
        });
        assertThat(run("earliest", true).failure()).hasMessage("a crash");
        assertThat(staging.table("orders")).containsExactly("1", "2");
        staging.afterCommit(() -> {});
        try (var run = run("earliest", false)) {
            awaitCaughtUp(run);
        }
        assertThat(staging.table("orders")).containsExactly("2");
    }

    @Test
    void readingAgainDoublesNoRowOfASourceWithNoKey() throws Exception {
        String keyless = "columns: {id: int}";
        send(1, "1", "{\"id\": 1}");
        try (var run = run(keyless, "earliest", false)) {
            awaitCaughtUp(run);
        }
        send(0, "2", "{\"id\": 2}");
        send(0, "3", "{\"id\": 3}");
        expire(0, 1);
        try (var run = run(keyless, "earliest", true)) {
            awaitCaughtUp(run);
        }
        assertThat(staging.history("orders")).containsExactly("1", "3");
    }

    @Test
    void messagesThatExpiredInANewPartitionAreNotPassedOver() throws Exception {
        run("earliest", false).close();
        growTo(3);
        send(2, "1", "{\"id\": 1}");
        expire(2, 1);
        assertThat(run("earliest", false).failure()).hasMessageContaining("no longer has");
    }

    /** From two partitions to three, keys also move between the old ones. The first start comes after one growth. */
    @Test
    void keysThatMoveAsTheTopicGrowsEndWithTheirNewestValues() throws Exception {
        String versioned = "key: [id], columns: {id: int, version: int}";
        sendVersion(1, 2);
        growTo(3);
        sendVersion(2, 3);
        try (var run = run(versioned, "earliest", false)) {
            awaitCaughtUp(run);
            assertThat(staging.table("orders")).hasSize(KEYS).allMatch(row -> row.endsWith("|2"));
            growTo(4);
            sendVersion(3, 4);
            run.expect(() -> assertThat(staging.history("orders")).hasSize(3 * KEYS));
            assertThat(staging.table("orders")).allMatch(row -> row.endsWith("|3"));
        }
        sendVersion(4, 4);
        growTo(7);
        sendVersion(5, 7);
        try (var run = run(versioned, "earliest", false)) {
            awaitCaughtUp(run);
        }
        assertThat(staging.history("orders")).hasSize(5 * KEYS);
        assertThat(staging.table("orders")).hasSize(KEYS).allMatch(row -> row.endsWith("|5"));
    }

    @Test
    void aMessageOfMoreRowsThanABlockHoldsCountsOnceAcrossACrash() throws Exception {
        String keyless = "columns: {a: int}";
        int rows = Limits.MAX_PACK_ROWS + 10;
        send(0, "1", "{\"a\": 0}");
        send(1, "2", "[" + "{\"a\":1},".repeat(rows - 1) + "{\"a\":1}]");
        staging.afterCommit(() -> {
            if (staging.history("orders").contains("1")) {
                throw new IllegalStateException("a crash");
            }
        });
        assertThat(run(keyless, "earliest", false).failure()).hasMessage("a crash");
        staging.afterCommit(() -> {});
        try (var run = run(keyless, "earliest", false)) {
            awaitCaughtUp(run);
        }
        assertThat(staging.history("orders").size()).isEqualTo(rows + 1);
    }

    @Test
    void theRowsOfAnArrayKeepTheirOrderAmongPartitionsButATruncateHasNone() throws Exception {
        producer.send(new ProducerRecord<>(topic, 1, "a", "{\"id\": 2, \"v\": 0}"))
                .get();
        long later = System.currentTimeMillis() + 10;
        producer.send(new ProducerRecord<>(topic, 0, later, "b", "[{\"id\": 1, \"v\": 1}, {\"id\": 2, \"v\": 1}]"))
                .get();
        producer.send(new ProducerRecord<>(topic, 1, later + 1, "c", "{\"id\": 1, \"v\": 2}"))
                .get();
        producer.send(new ProducerRecord<>(topic, 1, later + 2, "d", "{\"op\": \"t\", \"after\": null}"))
                .get();
        try (var run = run("key: [id], columns: {id: int, v: int}", "earliest", false)) {
            awaitCaughtUp(run);
        }
        assertThat(staging.table("orders")).containsExactlyInAnyOrder("1|2", "2|1");
        assertThat(staging.rejects()).singleElement().asString().contains("other partitions");
    }

    @Test
    void anIdleTopicReportsItsProgress() {
        try (var run = run("earliest", false)) {
            awaitCaughtUp(run);
            awaitCaughtUp(run);
        }
    }

    @Test
    void aCursorOfVersionOneGoesOn() throws Exception {
        send(0, "1", "{\"id\": 1}");
        send(0, "2", "{\"id\": 2}");
        String id = admin.describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .topicId()
                .toString();
        staging.open("orders", "topic").send(List.of(), "1 " + id + " 1 0");
        try (var run = run("earliest", false)) {
            awaitCaughtUp(run);
        }
        assertThat(staging.history("orders")).containsExactly("2");
    }

    private void awaitCaughtUp(RecordingStaging.Run run) {
        long now = System.nanoTime();
        run.expect(() -> assertThat(staging.hasReadThrough("orders", now)).isTrue());
    }

    /** More messages than one fetch of the connector's takes. */
    private void sendVersion(int version, int partitions) {
        for (int id = 0; id < KEYS; id++) {
            var unused = producer.send(new ProducerRecord<>(
                    topic,
                    id % partitions,
                    Integer.toString(id),
                    "{\"id\": " + id + ", \"version\": " + version + "}"));
        }
        producer.flush();
    }

    private void growTo(int partitions) throws Exception {
        admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                .all()
                .get();
    }

    private void expire(int partition, long before) throws Exception {
        admin.deleteRecords(Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(before)))
                .all()
                .get();
    }

    private void send(int partition, String key, String value) throws Exception {
        producer.send(new ProducerRecord<>(topic, partition, key, value)).get();
    }

    private RecordingStaging.Run run(String start, boolean readAgain) {
        return run("key: [id], columns: {id: int}", start, readAgain);
    }

    private RecordingStaging.Run run(String shape, String start, boolean readAgain) {
        String yaml = "{name: shop, tables: {orders: {from: orders}}, sources: {orders: {" + shape + ","
                + " kafka: {brokers: '" + KafkaBroker.shared().address() + "', topic: " + topic + ", start: " + start
                + "}}}}";
        SourceSettings source =
                Pipeline.parse(Path.of("shop.yaml"), yaml, Map.of()).sources().get(0);
        return staging.run(
                new KafkaConnector((LiveSource.Kafka) source.live().orElseThrow(), source, ZoneOffset.UTC, readAgain));
    }

    private static KafkaProducer<String, String> producer(Map<String, Object> options) {
        Map<String, Object> all = new HashMap<>(options);
        all.put("bootstrap.servers", KafkaBroker.shared().address());
        // A new partition may turn the first batch away. If the second were then taken, the first could never follow.
        all.put("max.in.flight.requests.per.connection", 1);
        return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
    }
}
