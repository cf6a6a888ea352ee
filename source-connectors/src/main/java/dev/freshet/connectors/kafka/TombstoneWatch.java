package dev.freshet.connectors.kafka;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Finds the gaps in a compacted topic's offsets that may have held a tombstone. Most gaps are harmless: they held values
 * that later ones replace, or the markers of transactions. The brokers do not say which, but they keep a tombstone for
 * {@code delete.retention.ms}. So a gap is in doubt only if it may be older than that.
 */
final class TombstoneWatch {
    /**
     * A reader that keeps up is still a moment behind, which may be longer than a very short retention. Removing a
     * tombstone takes two rounds of Kafka's cleaner, and this is its default pause between them.
     */
    private static final Duration CLEANER_PAUSE = Duration.ofSeconds(15);

    /** The offsets of a partition from the first through the last, which may have been written at that time. */
    record Gap(int partition, long first, long last, Instant since) {}

    private final InstantSource clock;
    private final Map<Integer, Long> lastTimestamps = new HashMap<>();
    private Optional<Instant> caughtUp;
    private boolean keepsUp;

    /** Goes on from the time that a cursor has, if it has one. */
    TombstoneWatch(Optional<Instant> caughtUp, InstantSource clock) {
        this.caughtUp = caughtUp;
        this.clock = clock;
    }

    /** Says that every tombstone that matters and is not yet read was written after this time. */
    void caughtUp(Instant time) {
        caughtUp = Optional.of(time);
        keepsUp = true;
    }

    /** The first gap in doubt, if any, among the messages that a partition has given between two offsets. */
    Optional<Gap> findGap(
            int partition, long from, List<ConsumerRecord<byte[], byte[]>> messages, long to, Duration retention) {
        long expected = from;
        long lastMillis = lastTimestamps.getOrDefault(partition, -1L);
        for (int index = 0; index <= messages.size(); index++) {
            ConsumerRecord<byte[], byte[]> next = index < messages.size() ? messages.get(index) : null;
            long offset = next == null ? to : next.offset();
            if (offset > expected) {
                Instant since = earliestWrite(lastMillis, next);
                if (outlasts(since, retention)) {
                    return Optional.of(new Gap(partition, expected, offset - 1, since));
                }
            }
            expected = offset + 1;
            lastMillis = next == null ? lastMillis : next.timestamp();
        }
        lastTimestamps.put(partition, lastMillis);
        return Optional.empty();
    }

    /** A gap is no older than the message before it. Where a cursor has no time, the message after it must tell. */
    private Instant earliestWrite(long previousMillis, @Nullable ConsumerRecord<?, ?> next) {
        Instant now = clock.instant();
        Instant known = caughtUp.orElse(next == null ? now : Instant.ofEpochMilli(next.timestamp()));
        Instant previous = Instant.ofEpochMilli(previousMillis);
        return previous.isAfter(known) && !previous.isAfter(now) ? previous : known;
    }

    private boolean outlasts(Instant since, Duration retention) {
        Duration age = Duration.between(since, clock.instant());
        return age.compareTo(retention) > 0 && (!keepsUp || age.compareTo(CLEANER_PAUSE) > 0);
    }
}
