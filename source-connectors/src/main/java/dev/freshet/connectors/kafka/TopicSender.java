package dev.freshet.connectors.kafka;

import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.connectors.kafka.MessageRow.Target;
import dev.freshet.connectors.kafka.TopicCursor.Phase;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.DeleteLimit;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.KeyIndex;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Sends a topic's messages in blocks, each with the cursor that it leads to. A block names one partition as its origin,
 * so messages are gathered by partition. That changes their order, but never that of two with the same key. A message
 * whose rows do not fit one block is sent as one transaction, so that it counts whole or not at all.
 */
final class TopicSender {
    private static final int BLOCK_BYTES = 2 << 20;
    private static final int GATHERED_BYTES = 8 << 20;
    private static final Duration SHORTEST_REST = Duration.ofSeconds(1);

    /** One partition's messages that are not yet sent. */
    private final class Gathering {
        final Target rows;
        /** In a snapshot, the keys of the rows that cannot be read. Those keys have not gone. */
        final Target unreadableKeys;
        /** In a snapshot, for each row that cannot be read, whether its key is among those. */
        final List<Boolean> keyKnown = new ArrayList<>();

        long nextOffset;
        long bytes;

        Gathering(int partition) {
            rows = decoder.target(builder(topic + "-" + partition));
            unreadableKeys = decoder.target(builder(topic));
            nextOffset = cursor.offsets().get(partition);
        }
    }

    /** The partition that each gathered key came from. Two keys with one hash only cause an early flush. */
    private static final class KeyPartitions {
        private final KeyIndex index = new KeyIndex();
        private final ByteWriter key = new ByteWriter();
        private int[] partitions = new int[1];

        /** Returns false if another partition has one of the keys. */
        boolean claim(long[] keyHashes, int partition) {
            for (long hash : keyHashes) {
                int known = index.size();
                int number = index.add(key.clear().writeLong(hash));
                if (number == known) {
                    partitions = number < partitions.length ? partitions : Arrays.copyOf(partitions, 2 * number);
                    partitions[number] = partition;
                } else if (partitions[number] != partition) {
                    return false;
                }
            }
            return true;
        }

        void clear() {
            index.clear();
        }
    }

    private final SourceFeed feed;
    private final SourceSpec source;
    private final String topic;
    private final MessageDecoder decoder;
    private final Map<Integer, Gathering> gatherings = new LinkedHashMap<>();
    private final KeyPartitions keys = new KeyPartitions();
    private final int mostRows;
    private long gatheredBytes;
    /** Whether an event of the message at hand has been taken. No cursor can be stored until its last is. */
    private boolean withinMessage;
    /** Whether fragments have been sent, which the end of the message at hand must commit. */
    private boolean hasFragments;

    private TopicCursor cursor;
    private TopicCursor stored;
    private long storedNanos = System.nanoTime();

    /** Sends nothing yet, not even the cursor. */
    TopicSender(SourceFeed feed, SourceSpec source, String topic, MessageDecoder decoder, TopicCursor cursor) {
        this.feed = feed;
        this.source = source;
        this.topic = topic;
        this.decoder = decoder;
        this.mostRows = Limits.maxPackRows(source.schema().size());
        this.cursor = cursor;
        this.stored = cursor;
    }

    TopicCursor cursor() {
        return cursor;
    }

    void add(MessageDecoder.Message message) throws InterruptedException {
        int partition = message.partition();
        decoder.decode(message, event -> add(event, partition));
        if (hasFragments) {
            flush();
        }
        withinMessage = false;
        Gathering gathering = gatherings.get(partition);
        if (gathering != null) {
            gathering.nextOffset = message.offset() + 1;
        } else {
            cursor = cursor.with(partition, message.offset() + 1);
        }
        if (hasFragments) {
            hasFragments = false;
            send(List.of());
        }
    }

    /** Sends what is gathered, and moves on to these offsets. Commit markers and aborted messages take offsets too. */
    void flushThrough(List<Long> offsets) throws InterruptedException {
        flush();
        cursor = cursor.with(offsets);
    }

    /** Says that all that the topic held at this time is sent, which ends a snapshot. */
    void caughtUp(Instant time) throws InterruptedException {
        cursor = cursor.caughtUpAt(time);
        if (cursor.phase() != Phase.FOLLOWING) {
            Changes end = snapshotBound(false);
            cursor = cursor.in(Phase.FOLLOWING);
            send(List.of(end));
        }
    }

    void beginSnapshot() throws InterruptedException {
        send(List.of(snapshotBound(true)));
    }

    void storeCursor() throws InterruptedException {
        if (!feed.cursor().equals(Optional.of(cursor.format()))) {
            send(List.of());
        }
    }

    /** Stores a cursor that no rows have carried: soon if its offsets have moved, and else once its time is that old. */
    void storeCursorIfOlder(Duration age) throws InterruptedException {
        boolean isDue = !cursor.offsets().equals(stored.offsets())
                || stored.caughtUp()
                        .flatMap(before -> cursor.caughtUp()
                                .filter(now -> Duration.between(before, now).compareTo(age) < 0))
                        .isEmpty();
        if (isDue && System.nanoTime() - storedNanos > SHORTEST_REST.toNanos()) {
            storeCursor();
        }
    }

    private void add(MessageDecoder.Event event, int partition) throws InterruptedException {
        boolean hasOnePartition = cursor.offsets().size() == 1;
        if (event.isTruncate() && hasOnePartition) {
            truncate(event.sourceMicros());
            return;
        } else if (isFull(partition)) {
            flush();
        }
        if (!hasOnePartition) {
            keepOrderOf(event.keyHashes(), partition);
        }
        withinMessage = true;
        Gathering gathering = gatherings.computeIfAbsent(partition, Gathering::new);
        if (!event.addTo(gathering.rows) && cursor.phase() != Phase.FOLLOWING) {
            gathering.keyKnown.add(event.addKeyTo(gathering.unreadableKeys));
        }
        long bytes = gathering.rows.changes().sizeInBytes();
        gatheredBytes += bytes - gathering.bytes;
        gathering.bytes = bytes;
    }

    private boolean isFull(int partition) {
        Gathering gathering = gatherings.get(partition);
        return gatheredBytes >= GATHERED_BYTES
                || (gathering != null
                        && (gathering.rows.changes().size() + MessageDecoder.MOST_ROWS > mostRows
                                || gathering.bytes >= BLOCK_BYTES));
    }

    /** A truncate is an empty snapshot. One that is under way starts again, so that its end deletes what came before. */
    private void truncate(long micros) throws InterruptedException {
        flush();
        withinMessage = true;
        if (cursor.phase() != Phase.FOLLOWING) {
            beginSnapshot();
            return;
        }
        Changes none = builder(topic).build();
        Optional<Instant> asOf =
                micros == ChangesBuilder.UNKNOWN ? Optional.empty() : Optional.of(Times.instant(micros));
        send(List.of(none.as(new Snapshot.Part(new Snapshot(asOf, Optional.empty()), true, true, none.rows()))));
    }

    private void keepOrderOf(long[] keyHashes, int partition) throws InterruptedException {
        if (!keys.claim(keyHashes, partition)) {
            flush();
            keys.claim(keyHashes, partition);
        }
    }

    /** Sends what is gathered, so that it comes before all that is added later. */
    void flush() throws InterruptedException {
        for (Map.Entry<Integer, Gathering> entry : gatherings.entrySet()) {
            Gathering gathering = entry.getValue();
            Changes changes = gathering.rows.changes().build();
            if (cursor.phase() != Phase.FOLLOWING) {
                changes = asPartOfSnapshot(changes, gathering);
            }
            cursor = cursor.with(entry.getKey(), gathering.nextOffset);
            send(List.of(changes));
        }
        gatherings.clear();
        keys.clear();
        gatheredBytes = 0;
    }

    /**
     * A snapshot with a row of unknown key deletes nothing until that row is mended, and a message cannot be mended. So
     * such messages are sent ahead in the same transaction, as no part of the snapshot.
     */
    private Changes asPartOfSnapshot(Changes changes, Gathering gathering) throws InterruptedException {
        List<UnreadableRow> ofKnownKey = new ArrayList<>();
        ChangesBuilder ahead = builder(changes.origin());
        for (int index = 0; index < changes.unreadable().size(); index++) {
            UnreadableRow row = changes.unreadable().get(index);
            if (gathering.keyKnown.get(index)) {
                ofKnownKey.add(row);
            } else {
                ahead.refuseRow(row);
            }
        }
        if (ahead.size() > 0) {
            feed.sendFragment(List.of(ahead.build()));
        }
        return new Changes(source.name(), changes.origin(), changes.rows(), changes.notes(), ofKnownKey)
                .with(changes.unchanged())
                .as(part(
                        false, false, gathering.unreadableKeys.changes().build().rows()));
    }

    private Changes snapshotBound(boolean begins) {
        Changes none = builder(topic).build();
        return none.as(part(begins, !begins, none.rows()));
    }

    private Snapshot.Part part(boolean begins, boolean ends, RowPack unreadableKeys) {
        Optional<DeleteLimit> limit =
                cursor.phase() == Phase.SNAPSHOT_OF_NEW_TOPIC ? Optional.of(DeleteLimit.DEFAULT) : Optional.empty();
        return new Snapshot.Part(new Snapshot(Optional.empty(), limit), begins, ends, unreadableKeys);
    }

    private ChangesBuilder builder(String origin) {
        return new ChangesBuilder(source.name(), origin, source.schema());
    }

    private void send(List<Changes> changes) throws InterruptedException {
        if (withinMessage) {
            feed.sendFragment(changes);
            hasFragments = true;
            return;
        }
        feed.send(changes, cursor.format());
        stored = cursor;
        storedNanos = System.nanoTime();
    }
}
