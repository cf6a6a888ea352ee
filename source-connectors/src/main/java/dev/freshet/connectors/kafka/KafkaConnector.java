package dev.freshet.connectors.kafka;

import dev.freshet.connectors.agent.Connector;
import dev.freshet.connectors.agent.Feed;
import dev.freshet.connectors.agent.Staging;
import dev.freshet.pipeline.LiveSource;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Limits;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The {@code kafka:} of one source. The offsets are the cursor, so they are stored with the rows that they lead to. */
public final class KafkaConnector implements Connector {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final long SHAPE_CHECK_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int BLOCK_BYTES = 2 << 20;

    private final LiveSource.Kafka settings;
    private final SourceSpec source;
    private final MessageDecoder decoder;
    private boolean readAgain;

    /** The end of the topic when the agent started, for {@code start: latest}. */
    private @Nullable TopicCursor firstSight;

    /** A connector that, if it is to read again, gives up its offsets and starts from the earliest message. */
    public KafkaConnector(LiveSource.Kafka settings, SourceSpec source, ZoneId zone, boolean readAgain) {
        this.settings = settings;
        this.source = source;
        this.decoder = new MessageDecoder(source, zone, settings.timeUnits(source.schema()));
        this.readAgain = readAgain;
    }

    @Override
    public String description() {
        return source.name() + " from topic " + settings.topic();
    }

    @Override
    public List<String> sources() {
        return List.of(source.name());
    }

    @Override
    public void check() throws InterruptedException {
        boolean fromEnd = settings.start() == LiveSource.Kafka.Start.LATEST && !readAgain;
        try (Topic topic = Topic.open(settings)) {
            Topic.Shape shape = topic.shape().orElse(null);
            if (shape != null && fromEnd) {
                Map<TopicPartition, Long> ends = topic.consumer().endOffsets(shape.partitions());
                firstSight = new TopicCursor(
                        shape.id(), shape.partitions().stream().map(ends::get).toList());
            }
        } catch (KafkaException e) {
            throw Topic.failure(settings, e);
        }
    }

    @Override
    public void follow(Staging staging) throws InterruptedException {
        Feed feed = staging.open(source.name(), "topic");
        try (Topic topic = Topic.open(settings)) {
            TopicCursor cursor = feed.cursor()
                    .filter(stored -> !readAgain)
                    .map(text -> TopicCursor.parse(text, source.name()))
                    .orElse(firstSight);
            cursor = assign(topic, cursor, feed);
            feed.awaitStaged();
            readAgain = false;
            staging.started();
            for (long checkedNanos = System.nanoTime(); ; feed.requireAlive()) {
                cursor = send(topic.consumer().poll(POLL), cursor, feed);
                if (System.nanoTime() - checkedNanos > SHAPE_CHECK_NANOS) {
                    cursor = assign(topic, cursor, feed);
                    checkedNanos = System.nanoTime();
                }
            }
        } catch (OffsetOutOfRangeException e) {
            throw lost("no longer has offsets " + e.offsetOutOfRangePartitions() + ", where reading stopped");
        } catch (KafkaException e) {
            throw Topic.failure(settings, e);
        }
    }

    /** Takes up the partitions that are not yet read; those that the cursor lacks, from their beginning. */
    private TopicCursor assign(Topic topic, @Nullable TopicCursor known, Feed feed) throws InterruptedException {
        Topic.Shape shape =
                topic.shape().orElseThrow(() -> new FreshetException(Fault.ENVIRONMENT, "there is no such topic yet"));
        if (known != null && !known.topicId().equals(shape.id())) {
            throw lost("is not the topic that was read: it is another, or was deleted and made again");
        }
        List<TopicPartition> partitions = shape.partitions();
        List<Long> offsets = new ArrayList<>(known == null ? List.of() : known.offsets());
        if (offsets.size() < partitions.size()) {
            List<TopicPartition> added = partitions.subList(offsets.size(), partitions.size());
            Map<TopicPartition, Long> beginnings = topic.consumer().beginningOffsets(added);
            added.forEach(partition -> offsets.add(beginnings.get(partition)));
        }
        if (topic.consumer().assignment().size() < partitions.size()) {
            topic.consumer().assign(partitions);
            partitions.forEach(partition -> topic.consumer().seek(partition, offsets.get(partition.partition())));
        }
        return moved(new TopicCursor(shape.id(), offsets), feed);
    }

    private TopicCursor send(ConsumerRecords<byte[], byte[]> records, TopicCursor before, Feed feed)
            throws InterruptedException {
        TopicCursor cursor = before;
        int mostRows = Limits.maxPackRows(source.schema().size());
        for (TopicPartition partition : records.partitions()) {
            ChangesBuilder changes = new ChangesBuilder(source.name(), partition.toString(), source.schema());
            for (var messages = records.records(partition).iterator(); messages.hasNext(); ) {
                ConsumerRecord<byte[], byte[]> message = messages.next();
                decoder.decode(
                        new MessageDecoder.Message(
                                message.key(), message.value(), message.timestamp(), message.offset()),
                        changes);
                if (!messages.hasNext() || changes.size() == mostRows || changes.sizeInBytes() >= BLOCK_BYTES) {
                    cursor = cursor.with(partition.partition(), message.offset() + 1);
                    feed.send(List.of(changes.build()), cursor.format());
                }
            }
        }
        // Aborted transactions and commit markers take offsets too.
        for (var next : records.nextOffsets().entrySet()) {
            cursor = cursor.with(next.getKey().partition(), next.getValue().offset());
        }
        return cursor;
    }

    private static TopicCursor moved(TopicCursor cursor, Feed feed) throws InterruptedException {
        if (!feed.cursor().equals(Optional.of(cursor.format()))) {
            feed.send(List.of(), cursor.format());
        }
        return cursor;
    }

    private FreshetException lost(String finding) {
        return new FreshetException(
                Fault.INTEGRITY,
                "source " + source.name() + ": topic " + settings.topic() + " " + finding
                        + "; to read all that it holds," + " start the agent once with --resnapshot " + source.name());
    }
}
