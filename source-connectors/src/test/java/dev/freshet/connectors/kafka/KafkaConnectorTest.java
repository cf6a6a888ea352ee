package dev.freshet.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.connectors.agent.Damage;
import dev.freshet.connectors.agent.RecordingStaging;
import dev.freshet.pipeline.LiveSource;
import dev.freshet.pipeline.Pipeline;
import dev.freshet.pipeline.SourceSettings;
import dev.freshet.testing.KafkaBroker;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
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
        admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(1)))
                .all()
                .get();
        assertThat(run("earliest", false).failure()).hasMessageContainingAll("no longer has", "--resnapshot orders");
        try (var run = run("earliest", true)) {
            run.expect(() -> assertThat(staging.history("orders")).containsExactly("2"));
        }
    }

    private void send(int partition, String key, String value) throws Exception {
        producer.send(new ProducerRecord<>(topic, partition, key, value)).get();
    }

    private RecordingStaging.Run run(String start, boolean readAgain) {
        String yaml = "{name: shop, tables: {orders: {from: orders}}, sources: {orders: {key: [id], columns: {id: int},"
                + " kafka: {brokers: '" + KafkaBroker.shared().address() + "', topic: " + topic + ", start: " + start
                + "}}}}";
        SourceSettings source =
                Pipeline.parse(Path.of("shop.yaml"), yaml, Map.of()).sources().get(0);
        return staging.run(new KafkaConnector(
                (LiveSource.Kafka) source.live().orElseThrow(), source.spec(), ZoneOffset.UTC, readAgain));
    }

    private static KafkaProducer<String, String> producer(Map<String, Object> options) {
        Map<String, Object> all = new HashMap<>(options);
        all.put("bootstrap.servers", KafkaBroker.shared().address());
        return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
    }
}
