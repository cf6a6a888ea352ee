package dev.freshet.connectors.kafka;

import java.time.Duration;

/**
 * How the brokers remove a topic's messages.
 *
 * @param compacts whether a message goes once a later one has its key
 * @param expires whether the oldest messages go, whatever their keys
 * @param tombstoneRetention the least time for which a compacted topic keeps a tombstone
 * @param isKnown false if the brokers do not tell
 */
record CleanupPolicy(boolean compacts, boolean expires, Duration tombstoneRetention, boolean isKnown) {
    /** Where the brokers do not tell, anything may be removed, and tombstones last as long as Kafka's default says. */
    static final CleanupPolicy UNKNOWN = new CleanupPolicy(true, true, Duration.ofDays(1), false);
}
