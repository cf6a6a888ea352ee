package dev.freshet.connectors.kafka;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.agent.ConnectorKind;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.connectors.kafka.TopicCursor.Phase;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.spec.SourceSpec;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** The {@code kafka:} of one source. The offsets are the cursor, so they are stored with the rows that they lead to. */
public final class KafkaConnector implements SourceConnector {
    public static final ConnectorKind KIND =
            ConnectorKind.onePerSource(LiveSource.Kafka.class, (kafka, source, options) -> {
                String name = source.spec().name();
                return new KafkaConnector(
                                kafka,
                                source,
                                options.zone(),
                                options.toReadAgain().contains(name))
                        .feedingWindows(options.lateness().apply(name));
            });

    private static final long SHAPE_CHECK_NANOS = Duration.ofSeconds(1).toNanos();
    /** With this many messages to come, it is worth gathering those of several fetches into larger blocks. */
    private static final long LARGE_BACKLOG = 10_000;

    private static final long GATHER_NANOS = Duration.ofMillis(200).toNanos();
    /** Live messages are gathered for about this long too, and smaller blocks could not keep up with a busy topic. */
    private static final long LEAST_GATHER_SPAN_MILLIS = 200;

    private static final long ANY_SPAN = Long.MAX_VALUE;
    /** How often the time in an idle cursor is renewed, for as long as the topic keeps a tombstone. */
    private static final int RENEWALS_PER_RETENTION = 10;
    /** Debezium sends an update of the primary key as a delete and a create, and marks the create with this header. */
    private static final String OLD_KEY_HEADER = "__debezium.oldkey";

    private final LiveSource.Kafka settings;
    private final SourceSpec source;
    private final MessageDecoder decoder;
    private boolean readAgain;

    /** How far apart the timestamps may be of messages that are gathered together, and so may change places. */
    private long gatherSpanMillis = ANY_SPAN;

    /** The end of the topic when the agent started, for {@code start: latest}. */
    private @Nullable TopicCursor firstSight;

    /** A connector that, if it is to read again, gives up its offsets and starts from the earliest message. */
    public KafkaConnector(LiveSource.Kafka settings, SourceSettings declared, ZoneId zone, boolean readAgain) {
        this.settings = settings;
        this.source = declared.spec();
        Map<String, ChronoUnit> timeUnits = new HashMap<>(declared.format().timeUnits());
        timeUnits.putAll(settings.timeUnits(source.schema()));
        this.decoder = new MessageDecoder(source, declared.format().withTimeUnits(timeUnits), zone);
        this.readAgain = readAgain;
    }

    /**
     * Keeps a backlog in order of time for steps that allow only this much lateness. Otherwise one partition's share of it
     * would close the windows that the others' rows belong to. Half of the lateness is left for the producers' own disorder.
     */
    public KafkaConnector feedingWindows(Optional<Duration> lateness) {
        lateness.ifPresent(most -> gatherSpanMillis = Math.max(LEAST_GATHER_SPAN_MILLIS, most.toMillis() / 2));
        return this;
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
        try (KafkaTopic topic = KafkaTopic.open(settings)) {
            // Some properties are only checked by a consumer.
            topic.openConsumer(1);
            KafkaTopic.Shape shape = topic.shape().orElse(null);
            if (shape != null && settings.start() == LiveSource.Kafka.Start.LATEST) {
                firstSight = new TopicCursor(shape.id(), topic.ends(shape.partitions()));
            }
        } catch (KafkaException e) {
            throw KafkaTopic.failure(settings, e);
        }
    }

    @Override
    public void follow(ConnectorContext staging) throws InterruptedException {
        SourceFeed feed = staging.open(source.name(), "topic");
        while (true) {
            try (KafkaTopic topic = KafkaTopic.open(settings)) {
                new Run(topic, staging, feed).readUntilReshaped();
            } catch (OffsetOutOfRangeException e) {
                throw lost("no longer has offsets " + e.offsetOutOfRangePartitions() + ", where reading stopped");
            } catch (KafkaException e) {
                throw KafkaTopic.failure(settings, e);
            }
        }
    }

    private FreshetException lost(String finding) {
        return new FreshetException(
                Fault.INTEGRITY,
                "source " + source.name() + ": topic " + settings.topic() + " " + finding
                        + "; to go on with all that it holds, start the agent once with --resnapshot " + source.name());
    }

    /** Reads the topic for as long as it keeps one shape. */
    private final class Run {
        private final KafkaTopic topic;
        private final ConnectorContext staging;
        private final SourceFeed feed;
        private final KafkaTopic.Shape shape;
        private final TopicSender sender;
        private final TopicReader reader;
        private final long spanMillis;
        private long spanStartMillis;

        Run(KafkaTopic topic, ConnectorContext staging, SourceFeed feed) throws InterruptedException {
            this.topic = topic;
            this.staging = staging;
            this.feed = feed;
            this.shape = topic.shape()
                    .orElseThrow(() -> new FreshetException(Fault.ENVIRONMENT, "there is no such topic yet"));
            TopicCursor start =
                    readAgain ? ResnapshotPolicy.start(topic, shape, source, feed.cursor(), this::notice) : resumed();
            TombstoneWatch tombstones = new TombstoneWatch(start.caughtUp(), InstantSource.system());
            // A tombstone can only be missed for a key that was read before it.
            if (readAgain || feed.cursor().isEmpty() || start.offsets().stream().allMatch(offset -> offset == 0)) {
                Instant now = Instant.now();
                start = start.caughtUpAt(now);
                tombstones.caughtUp(now);
            }
            this.sender = new TopicSender(feed, source, settings.topic(), decoder, start);
            this.spanMillis = start.offsets().size() > 1 ? gatherSpanMillis : ANY_SPAN;
            boolean ordered = source.isKeyed() || spanMillis != ANY_SPAN;
            this.reader =
                    new TopicReader(topic, shape.partitions(), start.offsets(), source.isKeyed(), ordered, tombstones);
        }

        void readUntilReshaped() throws InterruptedException {
            if (readAgain && sender.cursor().phase() != Phase.FOLLOWING) {
                sender.beginSnapshot();
            }
            sender.storeCursor();
            feed.awaitStaged();
            readAgain = false;
            staging.started();
            do {
                for (long checkedNanos = System.nanoTime(); System.nanoTime() - checkedNanos < SHAPE_CHECK_NANOS; ) {
                    sendSome();
                    reportProgress();
                }
            } while (topic.shape().equals(Optional.of(shape)));
            sender.storeCursor();
        }

        /** Where reading stopped, and the beginning of each partition that is new since. */
        private TopicCursor resumed() throws InterruptedException {
            Optional<TopicCursor> known = feed.cursor()
                    .map(text -> TopicCursor.parse(text, source.name()))
                    .or(() -> Optional.ofNullable(firstSight));
            List<Long> beginnings = topic.beginnings(shape.partitions());
            if (known.isEmpty()) {
                return new TopicCursor(shape.id(), beginnings);
            } else if (!known.get().topicId().equals(shape.id())) {
                throw lost("is not the topic that was read: it is another, or was deleted and made again");
            } else if (known.get().offsets().size() > beginnings.size()) {
                throw new FreshetException(
                        Fault.ENVIRONMENT, "a broker does not know all of the topic's partitions yet");
            }
            List<Long> offsets = new ArrayList<>(known.get().offsets());
            while (offsets.size() < beginnings.size()) {
                // From 0, it shows if retention has already taken some of the new partition's messages.
                offsets.add(topic.cleanupPolicy().expires() ? 0 : beginnings.get(offsets.size()));
            }
            return known.get().with(offsets);
        }

        private void sendSome() throws InterruptedException {
            long startNanos = System.nanoTime();
            do {
                feed.requireAlive();
                CleanupPolicy policy = topic.cleanupPolicy();
                Optional<TombstoneWatch.Gap> gap = reader.fetch(policy);
                if (gap.isPresent()) {
                    throw lostTombstones(gap.get(), policy);
                }
                for (var message = reader.next(); message != null; message = reader.next()) {
                    if (Math.abs(message.timestamp() - spanStartMillis) > spanMillis) {
                        sender.flush();
                        spanStartMillis = message.timestamp();
                    }
                    sender.add(new MessageDecoder.Message(
                            message.key(),
                            message.value(),
                            message.timestamp(),
                            message.partition(),
                            message.offset(),
                            message.headers().lastHeader(OLD_KEY_HEADER) != null));
                }
            } while (reader.backlog() > LARGE_BACKLOG && System.nanoTime() - startNanos < GATHER_NANOS);
            sender.flushThrough(reader.offsets());
        }

        private void reportProgress() throws InterruptedException {
            Optional<TopicReader.Survey> passed = reader.newlyPassed();
            if (passed.isPresent()) {
                sender.caughtUp(passed.get().time());
                staging.readThrough(source.name(), passed.get().nanos());
            } else if (reader.backlog() > LARGE_BACKLOG) {
                staging.stalled(
                        source.name(),
                        String.format(
                                Locale.ROOT, "some %,d messages of its topic are still to be read", reader.backlog()));
            }
            if (source.isKeyed()) {
                sender.storeCursorIfOlder(
                        topic.cleanupPolicy().tombstoneRetention().dividedBy(RENEWALS_PER_RETENTION));
            }
        }

        private FreshetException lostTombstones(TombstoneWatch.Gap gap, CleanupPolicy policy) {
            String retention = !policy.isKnown()
                    ? "taken to be a day, since the user may not describe the topic's settings"
                    : policy.tombstoneRetention().toMillis() + " ms";
            return lost("may have lost tombstones to compaction, which would leave deleted keys behind: partition "
                    + gap.partition() + " no longer has offsets " + gap.first() + " to " + gap.last()
                    + ", which may date from " + gap.since().truncatedTo(ChronoUnit.SECONDS)
                    + ", and delete.retention.ms is " + retention);
        }

        private void notice(String message) {
            staging.notice(description() + ": " + message);
        }
    }
}
