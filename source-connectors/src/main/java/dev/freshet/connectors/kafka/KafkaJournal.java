package dev.freshet.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.records.Resources;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockJournal;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A gateway's blocks in Kafka. The topic has one partition, which keeps their order, and each message is a block as it
 * was sent. A compacted topic beside it, {@code TOPIC.senders}, has each sender's version (1) and bookmark under its
 * name. One transaction writes both, and opening the journal fences off whoever had it before.
 */
public final class KafkaJournal implements BlockJournal, AutoCloseable {
    private static final int VERSION = 1;
    private static final int MAX_MESSAGE_BYTES = Block.MAX_BYTES + (1 << 20);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final LiveSource.Kafka settings;
    private final TopicPartition bookmarks;
    private final Producer<byte[], byte[]> producer;
    private final Map<String, Bookmark> senders = new HashMap<>();
    private boolean inTransaction;

    private KafkaJournal(LiveSource.Kafka settings) {
        Map<String, Object> options = KafkaTopic.options(settings);
        options.putAll(Map.of(
                "transactional.id",
                "freshet-gateway-" + settings.topic(),
                "transaction.timeout.ms",
                600_000,
                "max.request.size",
                MAX_MESSAGE_BYTES,
                "buffer.memory",
                2L * MAX_MESSAGE_BYTES,
                "linger.ms",
                0));
        this.settings = settings;
        this.bookmarks = new TopicPartition(settings.topic() + ".senders", 0);
        this.producer = new KafkaProducer<>(options, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Creates the topics where they are missing, and reads how far the senders have come. */
    public static KafkaJournal open(LiveSource.Kafka settings) {
        try (KafkaTopic topic = KafkaTopic.open(settings)) {
            return Resources.open(
                    resources -> resources.add(new KafkaJournal(settings)).takeOver(topic));
        } catch (KafkaException e) {
            throw KafkaTopic.failure(settings, e);
        }
    }

    @Override
    public Map<String, Bookmark> senders() {
        return Collections.unmodifiableMap(senders);
    }

    @Override
    public void append(byte[] block) {
        send(new ProducerRecord<>(settings.topic(), 0, null, block));
    }

    @Override
    public void commit(Map<String, Bookmark> moved) {
        moved.forEach((sender, bookmark) -> {
            ByteWriter value = new ByteWriter().writeByte(VERSION);
            bookmark.write(value);
            send(new ProducerRecord<>(bookmarks.topic(), 0, sender.getBytes(UTF_8), value.toByteArray()));
        });
        try {
            producer.commitTransaction();
            inTransaction = false;
        } catch (KafkaException e) {
            throw KafkaTopic.failure(settings, e);
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    private KafkaJournal takeOver(KafkaTopic topic) {
        topic.createIfMissing(settings.topic(), Map.of("max.message.bytes", Integer.toString(MAX_MESSAGE_BYTES)));
        topic.createIfMissing(bookmarks.topic(), Map.of("cleanup.policy", "compact"));
        producer.initTransactions();
        var consumer = topic.openConsumer(1);
        consumer.assign(List.of(bookmarks));
        consumer.seekToBeginning(List.of(bookmarks));
        long end = requireNonNull(consumer.endOffsets(List.of(bookmarks)).get(bookmarks));
        for (long heardNanos = System.nanoTime(); consumer.position(bookmarks) < end; ) {
            for (ConsumerRecord<byte[], byte[]> message : consumer.poll(POLL)) {
                ByteReader in = new ByteReader(Objects.requireNonNullElse(message.value(), new byte[0]));
                in.readVersion(VERSION, "a bookmark in " + bookmarks.topic());
                senders.put(new String(message.key(), UTF_8), Bookmark.read(in));
                heardNanos = System.nanoTime();
            }
            if (System.nanoTime() - heardNanos > PATIENCE.toNanos()) {
                throw new org.apache.kafka.common.errors.TimeoutException();
            }
        }
        return this;
    }

    private void send(ProducerRecord<byte[], byte[]> message) {
        try {
            if (!inTransaction) {
                producer.beginTransaction();
                inTransaction = true;
            }
            // A message that fails also fails the commit.
            var unused = producer.send(message);
        } catch (KafkaException e) {
            throw KafkaTopic.failure(settings, e);
        }
    }
}
