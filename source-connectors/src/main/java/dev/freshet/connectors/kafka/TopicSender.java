package dev.freshet.connectors.kafka;

import dev.freshet.connectors.agent.Feed;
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
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Sends a topic's messages in blocks, each with the cursor that it leads to. A block names one partition as its origin,
 * so messages are gathered by partition. That changes their order, but never that of two with the same key.
 */
final class TopicSender {
    private static final int BLOCK_BYTES = 2 << 20;
    private static final int GATHERED_BYTES = 8 << 20;
    private static final Duration SHORTEST_REST = Duration.ofSeconds(1);

    /** One partition's messages that are not yet sent. */
    private final class Gathering {
        final ChangesBuilder changes;
        /** In a snapshot, the keys of the messages that cannot be read. Those keys have not gone. */
        final ChangesBuilder unreadableKeys;

        long nextOffset;
        long bytes;

        Gathering(int partition) {
            changes = builder(topic + "-" + partition);
            unreadableKeys = builder(topic);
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

    private final Feed feed;
    private final SourceSpec source;
    private final String topic;
    private final MessageDecoder decoder;
    private final Map<Integer, Gathering> gatherings = new LinkedHashMap<>();
    private final KeyPartitions keys = new KeyPartitions();
    private final int mostRows;
    private long gatheredBytes;
    private TopicCursor cursor;
    private TopicCursor stored;
    private long storedNanos = System.nanoTime();

    /** Sends nothing yet, not even the cursor. */
    TopicSender(Feed feed, SourceSpec source, String topic, MessageDecoder decoder, TopicCursor cursor) {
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
        MessageDecoder.Decoded decoded = decoder.decode(message);
        if (cursor.offsets().size() > 1) {
            keepOrderOf(decoded.keyHashes(), message.partition());
        }
        Gathering gathering = gatherings.computeIfAbsent(message.partition(), Gathering::new);
        if (!decoded.addTo(gathering.changes) && cursor.phase() != Phase.FOLLOWING) {
            decoder.addKey(message, gathering.unreadableKeys);
        }
        gathering.nextOffset = message.offset() + 1;
        long bytes = gathering.changes.sizeInBytes();
        gatheredBytes += bytes - gathering.bytes;
        gathering.bytes = bytes;
        if (gathering.changes.size() + MessageDecoder.MOST_ROWS > mostRows
                || bytes >= BLOCK_BYTES
                || gatheredBytes >= GATHERED_BYTES) {
            flush();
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

    private void keepOrderOf(long[] keyHashes, int partition) throws InterruptedException {
        if (!keys.claim(keyHashes, partition)) {
            flush();
            keys.claim(keyHashes, partition);
        }
    }

    private void flush() throws InterruptedException {
        for (Map.Entry<Integer, Gathering> entry : gatherings.entrySet()) {
            Gathering gathering = entry.getValue();
            Changes changes = gathering.changes.build();
            if (cursor.phase() != Phase.FOLLOWING) {
                changes = asPartOfSnapshot(changes, gathering.unreadableKeys.build());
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
    private Changes asPartOfSnapshot(Changes changes, Changes unreadableKeys) throws InterruptedException {
        Set<Long> offsetsOfKeys = IntStream.range(0, unreadableKeys.rows().size())
                .mapToObj(unreadableKeys.notes().column(Changes.LINE)::getLong)
                .collect(Collectors.toSet());
        Map<Boolean, List<UnreadableRow>> byKeyKnown =
                changes.unreadable().stream().collect(Collectors.groupingBy(row -> offsetsOfKeys.contains(row.line())));
        if (byKeyKnown.containsKey(false)) {
            ChangesBuilder ahead = builder(changes.origin());
            byKeyKnown.getOrDefault(false, List.of()).forEach(ahead::refuseRow);
            feed.sendFragment(List.of(ahead.build()));
        }
        return new Changes(
                        source.name(),
                        changes.origin(),
                        changes.rows(),
                        changes.notes(),
                        byKeyKnown.getOrDefault(true, List.of()))
                .with(changes.unchanged())
                .as(part(false, false, unreadableKeys.rows()));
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
        feed.send(changes, cursor.format());
        stored = cursor;
        storedNanos = System.nanoTime();
    }
}
