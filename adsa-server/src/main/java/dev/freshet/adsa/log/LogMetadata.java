package dev.freshet.adsa.log;

import dev.freshet.adsa.log.LogStatus.SenderStatus;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.log.LogContent;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * What the log must know however much of it is trimmed: its id, its time, and how far each sender has come.
 *
 * <pre>
 * head = id (text), latest staged time (8), count (unsigned), then for each sender: name (text), bookmark
 * </pre>
 */
final class LogMetadata implements LogContent {
    /** Half of what a head may take. The rest is for the senders that come before the next one is written. */
    private static final int FULL_HEAD_BYTES = 32 << 20;

    private final SenderTable senders;
    private String id;
    private long latestMicros = Long.MIN_VALUE;
    private int headBytes;

    /** The id is kept only if the log turns out to be new. */
    LogMetadata(String newId, SenderTable senders) {
        this.senders = senders;
        this.id = newId;
    }

    String id() {
        return id;
    }

    /** The connected first, then the lagging, then the most recent. */
    List<SenderStatus> foremostSenders(int most, long nowMicros) {
        Comparator<SenderStatus> importance = Comparator.comparing(SenderStatus::connected)
                .thenComparing(SenderStatus::lag)
                .thenComparing(SenderStatus::idle, Comparator.nullsFirst(Comparator.reverseOrder()));
        PriorityQueue<SenderStatus> foremost = new PriorityQueue<>(importance);
        senders.byName().forEach((name, sender) -> {
            foremost.add(sender.status(name, nowMicros));
            if (foremost.size() > most) {
                foremost.remove();
            }
        });
        return foremost.stream().sorted(importance.reversed()).toList();
    }

    Duration longestWait(long nowMicros) {
        return senders.byName().values().stream()
                .map(sender -> sender.lag(nowMicros))
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    long latestMicros() {
        return latestMicros;
    }

    boolean hasRoomFor(String name) {
        return headBytes < FULL_HEAD_BYTES || senders.byName().containsKey(name);
    }

    /**
     * The time for the next transaction. It rises even while the clock is behind the log, since a dimension takes changes
     * of one time for one version.
     */
    long advanceTo(long micros) {
        latestMicros = Math.max(latestMicros + 1, micros);
        return latestMicros;
    }

    @Override
    public String kind() {
        return "log";
    }

    @Override
    public String remedy() {
        return "restore the data folder and the warehouse from one backup, or start both afresh and send again";
    }

    @Override
    public void writeHead(ByteWriter out) {
        out.writeString(id)
                .writeLong(latestMicros)
                .writeUnsigned(senders.byName().size());
        senders.byName().forEach((name, sender) -> sender.staged().write(out.writeString(name)));
        headBytes = out.size();
    }

    @Override
    public void readHead(ByteReader in) {
        headBytes = in.remaining();
        id = in.readString();
        latestMicros = in.readLong();
        for (int left = in.readCount(in.remaining(), "senders"); left > 0; left--) {
            senders.restore(Block.readSender(in), Bookmark.read(in));
        }
        in.expectEnd();
    }

    @Override
    public boolean replay(byte[] record) {
        StoredEntry entry = new StoredEntry(record);
        latestMicros = Math.max(latestMicros, entry.stagedMicros());
        Block.Header header = entry.header();
        if (header != null && header.endsTransaction()) {
            senders.get(header.sender()).appended(header.bookmark(), entry.stagedMicros());
        }
        return header == null || header.endsTransaction();
    }
}
