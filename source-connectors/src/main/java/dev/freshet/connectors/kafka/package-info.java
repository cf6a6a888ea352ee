/**
 * Follows a Kafka topic. {@link dev.freshet.connectors.kafka.KafkaConnector} takes messages from a {@code TopicReader},
 * which merges the partitions and watches for lost tombstones, and gives them to a {@code TopicSender}, which has them
 * decoded and sends them with their cursor. The gateway's journal and its reader are here too.
 */
@NullMarked
package dev.freshet.connectors.kafka;

import org.jspecify.annotations.NullMarked;
