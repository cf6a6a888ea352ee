package dev.freshet.connectors.kafka;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Puts the messages of a topic's partitions in one order, by their timestamps. A key moves to another partition when the
 * topic gains some, and its older messages must still come first.
 *
 * <p>A message may pass once every other partition has either a later one waiting, or nothing left to fetch before an
 * end that was asked for after the message was fetched. Whatever was written before the message lies before those ends.
 */
final class PartitionMerge {
    /** Roughly what Kafka's client needs for a message besides its bytes. */
    private static final int MESSAGE_OVERHEAD_BYTES = 200;

    private static final class Partition {
        final Queue<ConsumerRecord<byte[], byte[]>> waiting = new ArrayDeque<>();
        long waitingBytes;
        /** The next offset to fetch. */
        long position;

        long end = Long.MAX_VALUE;

        boolean lacksNextMessage() {
            return waiting.isEmpty() && position < end;
        }
    }

    private final boolean ordered;
    private final List<Partition> partitions = new ArrayList<>();
    /** The first waiting message of each partition. Keys mostly move to higher partitions, so a tie goes to the lower. */
    private final Queue<ConsumerRecord<byte[], byte[]>> heads =
            new PriorityQueue<>(Comparator.<ConsumerRecord<byte[], byte[]>>comparingLong(ConsumerRecord::timestamp)
                    .thenComparingInt(ConsumerRecord::partition));

    private boolean endsAreStale;
    /** How many partitions lack their next message. */
    private int lacking;

    /** One that is not ordered lets every message pass at once. */
    PartitionMerge(List<Long> offsets, boolean ordered) {
        this.ordered = ordered && offsets.size() > 1;
        for (long offset : offsets) {
            Partition partition = new Partition();
            partition.position = offset;
            partitions.add(partition);
        }
        lacking = partitions.size();
    }

    /** Takes what was fetched from a partition, which may be nothing, and the offset that its next fetch starts at. */
    void add(int number, List<ConsumerRecord<byte[], byte[]>> messages, long position) {
        Partition partition = partitions.get(number);
        lacking -= partition.lacksNextMessage() ? 1 : 0;
        if (partition.waiting.isEmpty() && !messages.isEmpty()) {
            heads.add(messages.get(0));
        }
        for (ConsumerRecord<byte[], byte[]> message : messages) {
            partition.waiting.add(message);
            partition.waitingBytes += sizeInBytes(message);
            endsAreStale = true;
        }
        partition.position = position;
        lacking += partition.lacksNextMessage() ? 1 : 0;
    }

    /** Whether {@link #setEnds} must be called before {@link #next}. Old ends serve while no partition has reached its. */
    boolean needsEnds() {
        return ordered && endsAreStale && partitions.stream().anyMatch(each -> each.position >= each.end);
    }

    /** The partitions' end offsets, as they were at some time after the last {@link #add}. */
    void setEnds(List<Long> ends) {
        for (int number = 0; number < partitions.size(); number++) {
            partitions.get(number).end = ends.get(number);
        }
        lacking = (int) partitions.stream().filter(Partition::lacksNextMessage).count();
        endsAreStale = false;
    }

    /** Null if more must be fetched first. */
    @Nullable
    ConsumerRecord<byte[], byte[]> next() {
        ConsumerRecord<byte[], byte[]> message = ordered && lacking > 0 ? null : heads.poll();
        if (message != null) {
            Partition partition = partitions.get(message.partition());
            partition.waitingBytes -= sizeInBytes(partition.waiting.remove());
            if (!partition.waiting.isEmpty()) {
                heads.add(partition.waiting.element());
            }
            lacking += partition.lacksNextMessage() ? 1 : 0;
        }
        return message;
    }

    long position(int number) {
        return partitions.get(number).position;
    }

    long waitingBytes(int number) {
        return partitions.get(number).waitingBytes;
    }

    /** For each partition, the offset before which all messages have passed. */
    List<Long> offsets() {
        return partitions.stream()
                .map(each -> each.waiting.isEmpty()
                        ? each.position
                        : each.waiting.element().offset())
                .toList();
    }

    private static long sizeInBytes(ConsumerRecord<?, ?> message) {
        return (long) MESSAGE_OVERHEAD_BYTES + message.serializedKeySize() + message.serializedValueSize();
    }
}
