package dev.freshet.connectors.kafka;

import dev.freshet.pipeline.LiveSource;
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
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A topic, and the clients that reach it. The consumer joins no group and commits nothing. */
final class Topic implements AutoCloseable {
    /** The topic as the brokers have it now. */
    record Shape(String id, List<TopicPartition> partitions) {}

    private final String name;
    private final Resources clients;
    private final Admin admin;
    private final Consumer<byte[], byte[]> consumer;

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

    private Topic(LiveSource.Kafka settings, Resources clients) {
        Map<String, Object> options = options(settings);
        Admin newAdmin = Admin.create(options);
        clients.add(() -> newAdmin.close(Duration.ZERO));
        var newConsumer = new KafkaConsumer<>(options, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        clients.add(() -> newConsumer.close(CloseOptions.timeout(Duration.ZERO)));
        this.name = settings.topic();
        this.clients = clients;
        this.admin = newAdmin;
        this.consumer = newConsumer;
    }

    static Topic open(LiveSource.Kafka settings) {
        return Resources.open(clients -> new Topic(settings, clients));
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

    Consumer<byte[], byte[]> consumer() {
        return consumer;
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
}
