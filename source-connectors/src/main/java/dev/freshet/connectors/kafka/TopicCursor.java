package dev.freshet.connectors.kafka;

import dev.freshet.connectors.agent.CursorFormat;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far a topic is read.
 *
 * <pre>
 * version 1 = topic id, offsets...
 * version 2 = topic id, phase, the time of caughtUp in milliseconds or 0, offsets...
 * </pre>
 *
 * Numbers are in base 36, and a phase is its ordinal.
 *
 * @param topicId is another after the topic is deleted and made again
 * @param caughtUp a time at which no tombstone of a key that was sent had yet to be read
 * @param offsets the next one of each partition, in the order of their numbers
 */
record TopicCursor(String topicId, Phase phase, Optional<Instant> caughtUp, List<Long> offsets) {
    /** As many as fit a block's cursor while offsets stay under 36 to the power of 9, which is 100 trillion. */
    static final int MAX_PARTITIONS = 400;

    private static final int VERSION = 2;

    /** Whether a snapshot is under way, at whose end the keys that the topic lacks are deleted. */
    enum Phase {
        FOLLOWING,
        /** The topic is the one that the keys came from, so any number of them may go. */
        SNAPSHOT,
        /** The topic may not have been filled yet, so the default limit on deletes holds. */
        SNAPSHOT_OF_NEW_TOPIC
    }

    TopicCursor(String topicId, List<Long> offsets) {
        this(topicId, Phase.FOLLOWING, Optional.empty(), offsets);
    }

    static TopicCursor parse(String text, String source) {
        int version = CursorFormat.version(text, source, VERSION);
        List<String> words = List.of(text.split(" ", -1));
        if (words.size() < 2 || !words.stream().skip(2).allMatch(word -> word.matches("[0-9a-z]{1,12}"))) {
            throw CursorFormat.damaged(text, source);
        }
        List<Long> numbers = words.stream()
                .skip(2)
                .map(word -> Long.parseLong(word, Character.MAX_RADIX))
                .toList();
        if (version == 1) {
            return new TopicCursor(words.get(1), numbers);
        } else if (numbers.size() < 2 || numbers.get(0) >= Phase.values().length) {
            throw CursorFormat.damaged(text, source);
        }
        return new TopicCursor(
                words.get(1),
                Phase.values()[numbers.get(0).intValue()],
                Optional.of(numbers.get(1)).filter(millis -> millis > 0).map(Instant::ofEpochMilli),
                numbers.subList(2, numbers.size()));
    }

    TopicCursor with(int partition, long offset) {
        List<Long> moved = new ArrayList<>(offsets);
        moved.set(partition, offset);
        return with(moved);
    }

    TopicCursor with(List<Long> moved) {
        return new TopicCursor(topicId, phase, caughtUp, moved);
    }

    TopicCursor in(Phase next) {
        return new TopicCursor(topicId, next, caughtUp, offsets);
    }

    TopicCursor caughtUpAt(Instant time) {
        return new TopicCursor(topicId, phase, Optional.of(time), offsets);
    }

    @SuppressWarnings("EnumOrdinal") // The order of the phases is part of the format.
    String format() {
        Stream<Long> numbers = Stream.concat(
                Stream.of(
                        (long) phase.ordinal(),
                        caughtUp.map(Instant::toEpochMilli).orElse(0L)),
                offsets.stream());
        return CursorFormat.format(
                VERSION,
                Stream.concat(Stream.of(topicId), numbers.map(number -> Long.toString(number, Character.MAX_RADIX)))
                        .toList());
    }
}
