/** Follows a Kafka topic. {@link dev.freshet.connectors.kafka.MessageDecoder} needs none of Kafka's classes. */
@NullMarked
package dev.freshet.connectors.kafka;

import org.jspecify.annotations.NullMarked;
