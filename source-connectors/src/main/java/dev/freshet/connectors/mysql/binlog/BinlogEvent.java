package dev.freshet.connectors.mysql.binlog;

import dev.freshet.connectors.mysql.rows.BinlogNumbers;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.LittleEndian;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;

/**
 * An event as the server sends it.
 *
 * <pre>
 * event = seconds (4), type (1), server id (4), length (4), offset of the next (4), flags (2), body, perhaps CRC-32 (4)
 * </pre>
 */
public record BinlogEvent(byte[] bytes, int end) {
    static final int HEADER_BYTES = 19;

    public static final int QUERY = 2;
    static final int STOP = 3;
    public static final int ROTATE = 4;
    static final int INTVAR = 5;
    static final int APPEND_BLOCK = 9;
    static final int DELETE_FILE = 11;
    static final int RAND = 13;
    static final int USER_VAR = 14;
    public static final int FORMAT = 15;
    public static final int XID = 16;
    static final int BEGIN_LOAD = 17;
    public static final int EXECUTE_LOAD = 18;
    public static final int TABLE_MAP = 19;
    public static final int WRITE_ROWS_V1 = 23;
    public static final int UPDATE_ROWS_V1 = 24;
    public static final int DELETE_ROWS_V1 = 25;
    public static final int INCIDENT = 26;
    static final int HEARTBEAT = 27;
    static final int ROWS_QUERY = 29;
    public static final int WRITE_ROWS = 30;
    public static final int UPDATE_ROWS = 31;
    public static final int DELETE_ROWS = 32;
    public static final int GTID = 33;
    public static final int ANONYMOUS_GTID = 34;
    static final int PREVIOUS_GTIDS = 35;
    static final int VIEW_CHANGE = 37;
    public static final int XA_PREPARE = 38;
    public static final int PARTIAL_UPDATE_ROWS = 39;
    static final int HEARTBEAT_V2 = 41;
    public static final int TAGGED_GTID = 42;
    static final int MARIADB_ANNOTATION = 160;
    static final int MARIADB_CHECKPOINT = 161;
    public static final int MARIADB_GTID = 162;
    static final int MARIADB_GTID_LIST = 163;
    static final int MARIADB_ENCRYPTION = 164;

    private static final int SERVER_START_AT = HEADER_BYTES + 52;
    private static final int ARTIFICIAL = 0x20;
    private static final int IGNORABLE = 0x80;

    public long micros() {
        return TimeUnit.SECONDS.toMicros(Integer.toUnsignedLong(LittleEndian.getInt(bytes, 0)));
    }

    public int type() {
        return bytes[4] & 0xFF;
    }

    /** For the first event of a file: what tells it from a file of the same name on another server or after a reset. */
    public String birthmark() {
        return HexFormat.of().formatHex(bytes, 0, 4) + HexFormat.of().formatHex(bytes, 5, 9);
    }

    /** For the first event of a file: whether the server made the file as it started. */
    public boolean followsServerStart() {
        return LittleEndian.getInt(bytes, SERVER_START_AT) != 0;
    }

    /** For an {@link #XA_PREPARE}. */
    public boolean commitsInOnePhase() {
        return body().readBoolean();
    }

    boolean beginsTransaction() {
        return switch (type()) {
            case GTID, ANONYMOUS_GTID, TAGGED_GTID, MARIADB_GTID -> true;
            default -> false;
        };
    }

    boolean hasRows() {
        return switch (type()) {
            case WRITE_ROWS,
                    UPDATE_ROWS,
                    DELETE_ROWS,
                    WRITE_ROWS_V1,
                    UPDATE_ROWS_V1,
                    DELETE_ROWS_V1,
                    PARTIAL_UPDATE_ROWS -> true;
            default -> false;
        };
    }

    /** Whether it is a part of what a transaction does: a statement, a table map or rows. */
    public boolean isContent() {
        return hasRows() || type() == TABLE_MAP || type() == QUERY || type() == EXECUTE_LOAD;
    }

    /** The low 32 bits of where it ends in its file; 0 for an event that is in no file. */
    long nextOffset() {
        return (bytes[17] & ARTIFICIAL) != 0 ? 0 : Integer.toUnsignedLong(LittleEndian.getInt(bytes, 13));
    }

    /** Whether it has no bearing on rows, or on where transactions end. */
    public boolean isIdle() {
        return switch (type()) {
            case STOP,
                    INTVAR,
                    APPEND_BLOCK,
                    DELETE_FILE,
                    RAND,
                    USER_VAR,
                    BEGIN_LOAD,
                    ROWS_QUERY,
                    PREVIOUS_GTIDS,
                    VIEW_CHANGE,
                    MARIADB_ANNOTATION,
                    MARIADB_CHECKPOINT,
                    MARIADB_GTID_LIST,
                    MARIADB_ENCRYPTION -> true;
            default -> (bytes[17] & IGNORABLE) != 0;
        };
    }

    /** The server sends one when it has nothing else. */
    public boolean isHeartbeat() {
        return type() == HEARTBEAT || type() == HEARTBEAT_V2;
    }

    /** Where the stream stands after this event, which follows that position. */
    public BinlogPosition positionAfter(BinlogPosition before) {
        if (type() == ROTATE) {
            BinlogPosition next = rotation();
            return next.file().equals(before.file()) ? before : next;
        }
        boolean replayed = type() == FORMAT && nextOffset() < before.offset();
        // A huge transaction takes a file past the 32 bits that an event has for its offset.
        long step = (nextOffset() - before.offset()) & 0xFFFF_FFFFL;
        return nextOffset() == 0 || replayed ? before : new BinlogPosition(before.file(), before.offset() + step);
    }

    /** For a {@link #ROTATE}: where the stream goes on. */
    public BinlogPosition rotation() {
        ByteReader in = body();
        long offset = in.readLong();
        return new BinlogPosition(BinlogNumbers.text(in, in.remaining()), offset);
    }

    public ByteReader body() {
        return new ByteReader(bytes, HEADER_BYTES, end);
    }
}
