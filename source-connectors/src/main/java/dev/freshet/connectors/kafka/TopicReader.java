package dev.freshet.connectors.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads a fixed number of partitions, and knows through which moment it has read them all. For one thread. */
final class TopicReader {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final int MOST_SURVEYS = 256;

    /** The partitions' end offsets, asked for just after this moment. */
    record Survey(long nanos, Instant time, List<Long> ends) {
        /** How many offsets lie between these and its ends. */
        long backlog(List<Long> offsets) {
            return IntStream.range(0, ends.size())
                    .mapToLong(number -> Math.max(0, ends.get(number) - offsets.get(number)))
                    .sum();
        }
    }

    private final KafkaTopic topic;
    private final List<TopicPartition> partitions;
    private final Consumer<byte[], byte[]> consumer;
    private final boolean keyed;
    private final PartitionMerge merge;
    private final TombstoneWatch tombstones;
    /** Those whose ends have not been passed, the oldest first. */
    private final Deque<Survey> ahead = new ArrayDeque<>();

    private Survey latest;

    /** Only a keyed source needs its tombstones. Messages that need not be {@code ordered} pass as they are fetched. */
    TopicReader(
            KafkaTopic topic,
            List<TopicPartition> partitions,
            List<Long> offsets,
            boolean keyed,
            boolean ordered,
            TombstoneWatch tombstones)
            throws InterruptedException {
        this.topic = topic;
        this.partitions = partitions;
        this.keyed = keyed;
        this.tombstones = tombstones;
        this.merge = new PartitionMerge(offsets, ordered);
        this.consumer = topic.openConsumer(partitions.size());
        consumer.assign(partitions);
        partitions.forEach(partition -> consumer.seek(partition, offsets.get(partition.partition())));
        this.latest = survey();
    }

    /** Waits a moment for messages. Returns a gap that may have held a tombstone, after which nothing must be taken. */
    Optional<TombstoneWatch.Gap> fetch(CleanupPolicy policy) throws InterruptedException {
        pauseThoseAhead();
        ConsumerRecords<byte[], byte[]> fetched = consumer.poll(POLL);
        for (TopicPartition partition : partitions) {
            int number = partition.partition();
            List<ConsumerRecord<byte[], byte[]>> messages = fetched.records(partition);
            long position = consumer.position(partition);
            if (keyed && policy.compacts()) {
                Optional<TombstoneWatch.Gap> gap = tombstones.findGap(
                        number, merge.position(number), messages, position, policy.tombstoneRetention());
                if (gap.isPresent()) {
                    return gap;
                }
            }
            merge.add(number, messages, position);
        }
        if (merge.needsEnds() || System.nanoTime() - latest.nanos() >= POLL.toNanos()) {
            latest = survey();
        }
        return Optional.empty();
    }

    /** Null if more must be fetched first. */
    @Nullable
    ConsumerRecord<byte[], byte[]> next() {
        return merge.next();
    }

    /** For each partition, the offset before which all messages have been taken. */
    List<Long> offsets() {
        return merge.offsets();
    }

    /** How many offsets are known to be left. */
    long backlog() {
        return latest.backlog(offsets());
    }

    /** The newest survey whose ends have been passed since the last call. */
    Optional<Survey> newlyPassed() {
        List<Long> offsets = offsets();
        Survey passed = null;
        while (!ahead.isEmpty() && ahead.getFirst().backlog(offsets) == 0) {
            passed = ahead.removeFirst();
            tombstones.caughtUp(passed.time());
        }
        return Optional.ofNullable(passed);
    }

    private Survey survey() throws InterruptedException {
        Survey survey = new Survey(System.nanoTime(), Instant.now(), topic.ends(partitions));
        merge.setEnds(survey.ends());
        if (ahead.size() == MOST_SURVEYS) {
            ahead.removeLast();
        }
        ahead.addLast(survey);
        return survey;
    }

    /** A partition whose messages wait for the others' is not fetched from, which bounds memory. */
    private void pauseThoseAhead() {
        int share = KafkaTopic.fetchBytes(partitions.size());
        consumer.resume(consumer.paused().stream()
                .filter(each -> merge.waitingBytes(each.partition()) < share)
                .toList());
        consumer.pause(partitions.stream()
                .filter(each -> merge.waitingBytes(each.partition()) >= share)
                .toList());
    }
}
