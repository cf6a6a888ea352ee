package dev.freshet.connectors.kafka;

import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.Resources;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** A topic, and the clients that reach it. A consumer joins no group and commits nothing. */
final class KafkaTopic implements AutoCloseable {
    /** The topic as the brokers have it now. */
    record Shape(String id, List<TopicPartition> partitions) {}

    private static final int FETCH_BYTES_OF_ALL = 16 << 20;
    private static final long POLICY_AGE_NANOS = Duration.ofMinutes(1).toNanos();

    private final String name;
    private final Map<String, Object> options;
    private final Resources clients;
    private final Admin admin;
    private @Nullable CleanupPolicy policy;
    private long policyNanos;

    /** The settings that all of Kafka's clients get. */
    static Map<String, Object> options(LiveSource.Kafka settings) {
        Map<String, Object> options = new HashMap<>(Map.of(
                "client.id",
                "freshet",
                "default.api.timeout.ms",
                "15000",
                "request.timeout.ms",
                "15000",
                "max.poll.records",
                "4096",
                "fetch.max.bytes",
                "8388608",
                "fetch.max.wait.ms",
                "200",
                "enable.metrics.push",
                "false"));
        settings.properties().forEach((key, value) -> options.put(key, value.reveal()));
        options.putAll(Map.of(
                "bootstrap.servers", settings.brokers(),
                "enable.auto.commit", "false",
                "auto.offset.reset", "none",
                "allow.auto.create.topics", "false",
                "isolation.level", "read_committed"));
        return options;
    }

    private KafkaTopic(LiveSource.Kafka settings, Resources clients) {
        this.options = options(settings);
        Admin newAdmin = Admin.create(options);
        clients.add(() -> newAdmin.close(Duration.ZERO));
        this.name = settings.topic();
        this.clients = clients;
        this.admin = newAdmin;
    }

    static KafkaTopic open(LiveSource.Kafka settings) {
        return Resources.open(clients -> new KafkaTopic(settings, clients));
    }

    /** A failure of Kafka's client in the user's terms. Only one that time may mend is the environment's fault. */
    static FreshetException failure(LiveSource.Kafka settings, RuntimeException failure) {
        Throwable root = failure;
        Fault fault = Fault.ENVIRONMENT;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            root = cause;
            if (cause instanceof AuthenticationException || cause instanceof AuthorizationException) {
                fault = Fault.INPUT;
            } else if (cause instanceof ConfigException || cause instanceof InvalidTopicException) {
                fault = String.valueOf(cause.getMessage()).contains("resolvable") ? fault : Fault.USAGE;
            }
        }
        String reason = root instanceof TimeoutException ? "out of reach" : String.valueOf(root.getMessage());
        boolean mayTellSecret = settings.properties().keySet().stream().anyMatch(key -> key.contains("jaas"))
                && root instanceof IllegalArgumentException;
        return new FreshetException(
                fault,
                "Kafka at " + settings.brokers() + ": "
                        + (mayTellSecret ? "sasl.jaas.config cannot be read" : Messages.printable(reason))
                        + "; check the brokers, the topic and the properties",
                mayTellSecret ? null : failure);
    }

    /** What one fetch takes of each of that many partitions. A consumer may hold as much for all of them at once. */
    static int fetchBytes(int partitions) {
        return Math.min(ConsumerConfig.DEFAULT_MAX_PARTITION_FETCH_BYTES, FETCH_BYTES_OF_ALL / partitions);
    }

    /** A consumer for that many partitions, which is closed with the topic. */
    Consumer<byte[], byte[]> openConsumer(int partitions) {
        Map<String, Object> sized = new HashMap<>(options);
        sized.putIfAbsent(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, fetchBytes(partitions));
        var consumer = new KafkaConsumer<>(sized, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        clients.add(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
        return consumer;
    }

    List<Long> beginnings(List<TopicPartition> partitions) throws InterruptedException {
        return offsets(partitions, OffsetSpec.earliest());
    }

    /** The offsets after the last committed messages. A consumer would ask only once its fetch had ended. */
    List<Long> ends(List<TopicPartition> partitions) throws InterruptedException {
        return offsets(partitions, OffsetSpec.latest());
    }

    /** As the brokers had it at most a minute ago. */
    CleanupPolicy cleanupPolicy() throws InterruptedException {
        if (policy == null || System.nanoTime() - policyNanos > POLICY_AGE_NANOS) {
            policyNanos = System.nanoTime();
            policy = describePolicy();
        }
        return policy;
    }

    /** A topic of one partition, with as many replicas as the brokers give by default. */
    void createIfMissing(String topic, Map<String, String> settings) {
        try {
            admin.createTopics(List.of(new NewTopic(topic, Optional.of(1), Optional.empty()).configs(settings)))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException e) {
            // Whoever may not create topics may still use those that were made for them.
            if (!(e.getCause() instanceof TopicExistsException || e.getCause() instanceof AuthorizationException)) {
                throw new KafkaException(e.getCause());
            }
        }
    }

    /** None while there is no such topic. */
    Optional<Shape> shape() throws InterruptedException {
        try {
            TopicDescription topic = Objects.requireNonNull(
                    admin.describeTopics(List.of(name)).allTopicNames().get().get(name));
            int count = topic.partitions().size();
            if (count > TopicCursor.MAX_PARTITIONS) {
                throw new FreshetException(
                        Fault.INPUT,
                        "topic " + name + " has " + count + " partitions; the limit is " + TopicCursor.MAX_PARTITIONS);
            }
            return Optional.of(new Shape(
                    topic.topicId().toString(),
                    IntStream.range(0, count)
                            .mapToObj(number -> new TopicPartition(name, number))
                            .toList()));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return Optional.empty();
            }
            throw new KafkaException(e.getCause());
        }
    }

    @Override
    public void close() {
        clients.close();
    }

    private List<Long> offsets(List<TopicPartition> partitions, OffsetSpec which) throws InterruptedException {
        try {
            var found = admin.listOffsets(
                            partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which)),
                            new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                    .all()
                    .get();
            return partitions.stream()
                    .map(partition ->
                            Objects.requireNonNull(found.get(partition)).offset())
                    .toList();
        } catch (ExecutionException e) {
            throw new KafkaException(e.getCause());
        }
    }

    private CleanupPolicy describePolicy() throws InterruptedException {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
        try {
            Config config = Objects.requireNonNull(
                    admin.describeConfigs(List.of(topic)).all().get().get(topic));
            ConfigEntry cleanup = config.get(TopicConfig.CLEANUP_POLICY_CONFIG);
            ConfigEntry retention = config.get(TopicConfig.DELETE_RETENTION_MS_CONFIG);
            if (cleanup == null) {
                return CleanupPolicy.UNKNOWN;
            }
            // Other brokers that speak Kafka's protocol may lack the setting, or give -1 for "for ever".
            long millis = retention == null || retention.value() == null
                    ? CleanupPolicy.UNKNOWN.tombstoneRetention().toMillis()
                    : Long.parseLong(retention.value());
            return new CleanupPolicy(
                    cleanup.value().contains(TopicConfig.CLEANUP_POLICY_COMPACT),
                    cleanup.value().contains(TopicConfig.CLEANUP_POLICY_DELETE),
                    Duration.ofMillis(millis < 0 ? Long.MAX_VALUE : millis),
                    true);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException) {
                return CleanupPolicy.UNKNOWN;
            }
            throw new KafkaException(e.getCause());
        }
    }
}
