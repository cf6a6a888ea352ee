package dev.freshet.connectors.kafka;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.ProgressBlocks;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.type.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Follows the blocks that a gateway has written to its {@link KafkaJournal}. */
public final class GatewayConnector implements SourceConnector {
    private static final Duration POLL = Duration.ofMillis(200);

    /** No source can have this name. */
    private static final String FEED = "(gateway)";

    private final LiveSource.Kafka settings;
    private final ChangesCodec codec = new ChangesCodec();

    public GatewayConnector(LiveSource.Kafka settings) {
        this.settings = settings;
    }

    @Override
    public String description() {
        return "the gateway's topic " + settings.topic();
    }

    @Override
    public List<String> sources() {
        return List.of();
    }

    @Override
    public void follow(ConnectorContext staging) throws InterruptedException {
        SourceFeed feed = staging.open(FEED, "topic");
        try (KafkaTopic topic = KafkaTopic.open(settings)) {
            KafkaTopic.Shape shape = topic.shape()
                    .orElseThrow(() -> new FreshetException(
                            Fault.ENVIRONMENT, "there is no such topic until the gateway has started"));
            TopicCursor cursor = feed.cursor()
                    .map(text -> TopicCursor.parse(text, FEED))
                    .orElse(new TopicCursor(shape.id(), List.of(0L)));
            if (!cursor.topicId().equals(shape.id())) {
                throw lost("was deleted and made again");
            }
            TopicPartition blocks = shape.partitions().get(0);
            var consumer = topic.openConsumer(1);
            consumer.assign(List.of(blocks));
            consumer.seek(blocks, cursor.offsets().get(0));
            for (staging.started(); ; feed.requireAlive()) {
                for (ConsumerRecord<byte[], byte[]> message : consumer.poll(POLL)) {
                    Block block = decode(message);
                    if (block.header().endsTransaction()) {
                        feed.send(
                                block.changes(),
                                cursor.with(0, message.offset() + 1).format());
                    } else {
                        feed.sendFragment(block.changes());
                    }
                    ProgressBlocks.read(block.header())
                            .forEach((source, micros) -> staging.readThrough(source, nanosAt(micros)));
                }
            }
        } catch (OffsetOutOfRangeException e) {
            throw lost("has dropped blocks that the job has not read");
        } catch (KafkaException e) {
            throw KafkaTopic.failure(settings, e);
        }
    }

    /** The job turns the moment back into a time, so the gateway's clock is the only one that counts. */
    private static long nanosAt(long micros) {
        return System.nanoTime() - TimeUnit.MICROSECONDS.toNanos(Times.truncatedMicros(Instant.now()) - micros);
    }

    private Block decode(ConsumerRecord<byte[], byte[]> message) {
        try {
            return BlockCodec.read(new ByteReader(Objects.requireNonNullElse(message.value(), new byte[0])), codec);
        } catch (DamagedBytesException e) {
            throw lost("holds no block at offset " + message.offset() + " (" + e.getMessage() + ")");
        }
    }

    private FreshetException lost(String finding) {
        return new FreshetException(
                Fault.INTEGRITY,
                description() + " " + finding
                        + "; go on from a later checkpoint, or send all again through a new topic into an empty warehouse");
    }
}
