package dev.freshet.connectors.kafka;

import dev.freshet.connectors.agent.Cursors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The next offset of each partition, in the order of their numbers.
 *
 * @param topicId is another after the topic is deleted and made again
 */
record TopicCursor(String topicId, List<Long> offsets) {
    /** As many as fit a block's cursor while offsets stay under 36 to the power of 9, which is 100 trillion. */
    static final int MAX_PARTITIONS = 400;

    static TopicCursor parse(String text, String source) {
        List<String> words = Cursors.parse(text, source, Optional::of);
        if (words.isEmpty() || !words.stream().skip(1).allMatch(word -> word.matches("[0-9a-z]{1,12}"))) {
            throw Cursors.damaged(text, source);
        }
        return new TopicCursor(
                words.get(0),
                words.stream()
                        .skip(1)
                        .map(word -> Long.parseLong(word, Character.MAX_RADIX))
                        .toList());
    }

    TopicCursor with(int partition, long offset) {
        List<Long> moved = new ArrayList<>(offsets);
        moved.set(partition, offset);
        return new TopicCursor(topicId, moved);
    }

    String format() {
        return Cursors.format(Stream.concat(
                        Stream.of(topicId), offsets.stream().map(offset -> Long.toString(offset, Character.MAX_RADIX)))
                .toList());
    }
}
