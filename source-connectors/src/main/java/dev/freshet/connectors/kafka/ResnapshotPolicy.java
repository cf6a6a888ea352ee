package dev.freshet.connectors.kafka;

import dev.freshet.connectors.kafka.TopicCursor.Phase;
import dev.freshet.records.FreshetException;
import dev.freshet.records.spec.SourceSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Decides what {@code --resnapshot} does with a topic, so that it neither doubles rows nor deletes keys that still exist. */
final class ResnapshotPolicy {
    private ResnapshotPolicy() {}

    /** The cursor to start from, in place of the stored one. */
    static TopicCursor start(
            KafkaTopic topic,
            KafkaTopic.Shape shape,
            SourceSpec source,
            Optional<String> stored,
            Consumer<String> notices)
            throws InterruptedException {
        Optional<TopicCursor> before = stored.flatMap(text -> readable(text, source))
                .filter(cursor -> cursor.topicId().equals(shape.id()));
        TopicCursor earliest = new TopicCursor(shape.id(), topic.beginnings(shape.partitions()));
        if (!source.isKeyed()) {
            if (before.isEmpty()) {
                return earliest;
            }
            notices.accept("the source has no key, so the messages that it has had are not read again");
            return earliest.with(within(before.get().offsets(), earliest.offsets(), topic.ends(shape.partitions())));
        }
        CleanupPolicy policy = topic.cleanupPolicy();
        if (policy.expires() && earliest.offsets().stream().anyMatch(offset -> offset > 0)) {
            notices.accept(
                    "retention has removed the oldest messages, so a key that the topic lacks may still exist, and"
                            + " is kept; to delete those that have gone, send the source as a snapshot");
            return earliest;
        } else if (before.isEmpty() || before.get().phase() == Phase.SNAPSHOT_OF_NEW_TOPIC) {
            return earliest.in(Phase.SNAPSHOT_OF_NEW_TOPIC);
        }
        // A topic that is neither compacted nor trimmed still has its tombstones.
        return policy.compacts() ? earliest.in(Phase.SNAPSHOT) : earliest;
    }

    /** Reading anew is also the remedy for a cursor that is damaged. */
    private static Optional<TopicCursor> readable(String cursor, SourceSpec source) {
        try {
            return Optional.of(TopicCursor.parse(cursor, source.name()));
        } catch (FreshetException damaged) {
            return Optional.empty();
        }
    }

    /** The offsets nearest to these that the partitions still have. */
    private static List<Long> within(List<Long> offsets, List<Long> beginnings, List<Long> ends) {
        List<Long> nearest = new ArrayList<>(beginnings);
        for (int number = 0; number < Math.min(offsets.size(), beginnings.size()); number++) {
            nearest.set(number, Math.max(beginnings.get(number), Math.min(offsets.get(number), ends.get(number))));
        }
        return nearest;
    }
}
