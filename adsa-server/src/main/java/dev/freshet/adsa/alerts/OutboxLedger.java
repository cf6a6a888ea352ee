package dev.freshet.adsa.alerts;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.log.LogContent;
import java.util.Optional;

/**
 * An outbox's records, and what they add up to. Alerts are numbered from 1 as they are kept.
 *
 * <pre>
 * head   = log id (text), position (8), ordinal (8), kept (8)
 * record = 'A', position (8), ordinal (8), number (8), id (text), body (text)
 *        | 'D', number (8)
 * </pre>
 */
final class OutboxLedger implements LogContent {
    /** Where an alert arose: a position of the staging log, and which of that position's alerts it is. */
    record Origin(long position, long ordinal) {
        boolean isAfter(Origin other) {
            return position != other.position ? position > other.position : ordinal > other.ordinal;
        }
    }

    private static final int ALERT = 'A';
    private static final int DELIVERY = 'D';

    private String logId;
    private Origin newest;
    private long kept;
    private long delivered;

    /** The arguments count only if the outbox turns out to be new. */
    OutboxLedger(String logId, long logEnd) {
        this.logId = logId;
        this.newest = new Origin(logEnd, Long.MAX_VALUE);
    }

    String logId() {
        return logId;
    }

    boolean isNew(Origin origin) {
        return origin.isAfter(newest);
    }

    long waiting() {
        return kept - delivered;
    }

    byte[] keep(Origin origin, AlertNotice notice) {
        newest = origin;
        return new ByteWriter()
                .writeByte(ALERT)
                .writeLong(origin.position())
                .writeLong(origin.ordinal())
                .writeLong(++kept)
                .writeString(notice.id())
                .writeString(notice.body())
                .toByteArray();
    }

    byte[] deliverOldest() {
        return new ByteWriter().writeByte(DELIVERY).writeLong(++delivered).toByteArray();
    }

    /** The alert in a record, unless it is of another kind or was delivered. */
    Optional<AlertNotice> undelivered(byte[] record) {
        ByteReader in = new ByteReader(record);
        if (in.readByte() != ALERT) {
            return Optional.empty();
        }
        in.skip(2 * Long.BYTES);
        return in.readLong() > delivered
                ? Optional.of(new AlertNotice(in.readString(), in.readString()))
                : Optional.empty();
    }

    @Override
    public String kind() {
        return "outbox";
    }

    @Override
    public String remedy() {
        return "restore the data folder, or delete this outbox to give up the alerts in it";
    }

    @Override
    public void writeHead(ByteWriter out) {
        out.writeString(logId)
                .writeLong(newest.position())
                .writeLong(newest.ordinal())
                .writeLong(kept);
    }

    @Override
    public void readHead(ByteReader in) {
        logId = in.readString();
        newest = new Origin(in.readLong(), in.readLong());
        kept = in.readLong();
        // All before the oldest segment was delivered, even if a crash has lost the records that say so.
        delivered = kept;
        in.expectEnd();
    }

    @Override
    public boolean replay(byte[] record) {
        ByteReader in = new ByteReader(record);
        switch (in.readByte()) {
            case ALERT -> {
                newest = new Origin(in.readLong(), in.readLong());
                kept = in.readLong();
            }
            case DELIVERY -> delivered = Math.max(delivered, in.readLong());
            default -> throw new DamagedBytesException("a record is neither an alert nor a delivery");
        }
        return true;
    }
}
