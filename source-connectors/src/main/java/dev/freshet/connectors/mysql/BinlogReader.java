package dev.freshet.connectors.mysql;

import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Op;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.DamagedBytesException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Follows the binlog's transactions. It stops at whatever changes a followed table without telling the rows. */
final class BinlogReader {
    private static final Duration IDLE_CHECK = Duration.ofMillis(200);
    private static final int PARTIAL_UPDATE_ROWS = 39;
    private static final int COMMIT_TIME_AT = 42;
    private static final int STANDALONE = 1;

    private final BinlogStream stream;
    private final ServerAddress address;
    private final boolean foldsNames;
    private final List<FollowedTable> tables;
    private final Dispatch dispatch;
    private final RowEvents rows;
    private BinlogMark mark;
    private long micros;
    private boolean inTransaction;

    /** Whether the transaction goes on until a commit, rather than being one statement. */
    private boolean awaitsCommit;

    /** The file may be another of the same name until its first event has shown otherwise. */
    private boolean recognised;

    BinlogReader(BinlogStream stream, Server server, List<FollowedTable> tables, Dispatch dispatch, BinlogMark start) {
        this.stream = stream;
        this.address = server.address();
        this.foldsNames = !server.query("SELECT @@lower_case_table_names").equals(List.of(List.of("0")));
        this.tables = tables;
        this.dispatch = dispatch;
        this.rows = new RowEvents(tables, dispatch);
        this.mark = start;
        this.micros = start.micros();
    }

    /** The end of the last whole transaction. */
    BinlogMark mark() {
        return mark;
    }

    void readThrough(BinlogPosition end) throws InterruptedException {
        while (!recognised || inTransaction || mark.position().compareTo(end) < 0) {
            readNext();
        }
    }

    /** Takes one event, if one comes soon. */
    void readNext() throws InterruptedException {
        BinlogEvent event = stream.next(IDLE_CHECK);
        if (event == null) {
            dispatch.requireAlive();
        } else if (!event.isHeartbeat()) {
            try {
                take(event);
            } catch (DamagedBytesException e) {
                throw lost("cannot be read after " + mark.position() + ": " + e.getMessage());
            }
        }
        if (!inTransaction) {
            dispatch.reached(mark, stream.hasMore());
        }
    }

    private void take(BinlogEvent event) throws InterruptedException {
        switch (event.type()) {
            case BinlogEvent.ROTATE -> {
                rotate(event.rotation());
                return;
            }
            case BinlogEvent.FORMAT -> recognise(event.birthmark());
            case BinlogEvent.GTID, BinlogEvent.ANONYMOUS_GTID -> begin(commitMicros(event), false);
            case BinlogEvent.TAGGED_GTID -> begin(event.micros(), false);
            case BinlogEvent.MARIADB_GTID ->
                begin(event.micros(), (event.bytes()[BinlogEvent.HEADER_BYTES + 12] & STANDALONE) == 0);
            case BinlogEvent.QUERY, BinlogEvent.EXECUTE_LOAD -> execute(statement(event), event);
            case BinlogEvent.TABLE_MAP -> rows.map(event);
            case BinlogEvent.WRITE_ROWS, BinlogEvent.WRITE_ROWS_V1 -> rows.rows(event, Op.INSERT, micros);
            case BinlogEvent.UPDATE_ROWS, BinlogEvent.UPDATE_ROWS_V1 -> rows.rows(event, Op.UPDATE, micros);
            case BinlogEvent.DELETE_ROWS, BinlogEvent.DELETE_ROWS_V1 -> rows.rows(event, Op.DELETE, micros);
            case BinlogEvent.XID -> end();
            case BinlogEvent.XA_PREPARE -> {
                if (!event.body().readBoolean()) {
                    haltIf(rows.touched(), "was changed in an XA transaction, whose outcome comes apart from its rows");
                }
                end();
            }
            case PARTIAL_UPDATE_ROWS ->
                haltIf(rows.tablesOf(event).stream().findAny(), "was changed under binlog_row_value_options");
            case BinlogEvent.INCIDENT -> haltIf(anyFollowed(), "may lack changes: the server logged an incident");
            default -> {
                if (!event.isIdle()) {
                    haltIf(
                            anyFollowed(),
                            "may be changed by an event of type " + event.type() + " after " + mark.position()
                                    + ", which is compressed or unknown");
                }
            }
        }
        if (!inTransaction) {
            advancePast(event);
        }
    }

    private void rotate(BinlogPosition next) throws InterruptedException {
        if (!next.file().equals(mark.position().file())) {
            if (inTransaction) {
                haltIf(rows.touched(), "was changed by a transaction that the binlog leaves unfinished");
                end();
            }
            mark = new BinlogMark(next, "", micros);
        }
    }

    private void recognise(String birthmark) {
        if (!mark.birthmark().isEmpty() && !mark.birthmark().equals(birthmark)) {
            throw lost(
                    "has another " + mark.position().file() + " than was read, so it was reset or is another server's");
        }
        mark = new BinlogMark(mark.position(), birthmark, micros);
        recognised = true;
    }

    private void advancePast(BinlogEvent event) {
        long before = mark.position().offset();
        // A huge transaction takes a file past the 32 bits that an event has for its offset.
        long step = (event.nextOffset() - before) & 0xFFFF_FFFFL;
        boolean replayed = event.type() == BinlogEvent.FORMAT && event.nextOffset() < before;
        if (event.nextOffset() != 0 && !replayed) {
            mark = new BinlogMark(new BinlogPosition(mark.position().file(), before + step), mark.birthmark(), micros);
        }
    }

    private void begin(long commitMicros, boolean untilCommit) {
        micros = Math.max(micros, commitMicros);
        inTransaction = true;
        awaitsCommit = untilCommit;
    }

    private void end() {
        inTransaction = false;
        awaitsCommit = false;
        rows.endTransaction();
    }

    private void execute(LoggedStatement statement, BinlogEvent event) throws InterruptedException {
        if (statement.begins()) {
            begin(inTransaction ? micros : event.micros(), true);
            return;
        } else if (statement.rollsBack()) {
            haltIf(rows.touched(), "has rows in the binlog that " + statement + " may have taken back");
        }
        List<FollowedTable> truncated = new ArrayList<>();
        for (FollowedTable table : tables) {
            Table known = table.table();
            switch (table.takesEvents()
                    ? statement.effectOn(known.name(), known.source().schema().names())
                    : LoggedStatement.Effect.NONE) {
                case TRUNCATES -> truncated.add(table);
                case ALTERS -> alter(table, statement);
                case BREAKS -> throw haltAfterFlush(table, "was changed by " + statement);
                case WRITES ->
                    throw haltAfterFlush(
                            table, "was changed by " + statement + " under a binlog_format other than ROW");
                case NONE -> {}
            }
        }
        if (statement.ends() || !awaitsCommit) {
            end();
        }
        if (!truncated.isEmpty()) {
            dispatch.flush(mark);
            advancePast(event);
            dispatch.send(
                    truncated.stream().map(table -> table.truncated(micros)).toList(), mark);
        }
    }

    private void alter(FollowedTable table, LoggedStatement statement) throws InterruptedException {
        dispatch.flush(mark);
        try (Server server = Server.connect(address)) {
            table.alteredBy(statement, server);
            if (statement.mayMoveColumns()
                    && Lookahead.findsRowsBetweenMoves(server, mark.position(), table.table(), this::statement)) {
                throw table.halt("was changed by " + statement
                        + " and again since, so nothing tells where the columns of the rows between lie");
            }
        }
    }

    private LoggedStatement statement(BinlogEvent event) {
        ByteReader in = event.body();
        in.skip(8);
        int databaseBytes = in.readByte();
        in.skip(2);
        in.skip(Numbers.littleEndian(in, 2) + (event.type() == BinlogEvent.EXECUTE_LOAD ? 13 : 0));
        String database = Numbers.text(in, databaseBytes);
        in.skip(1);
        return new LoggedStatement(Numbers.text(in, in.remaining()), database, foldsNames);
    }

    /** MySQL 8 adds the commit's microsecond, in 55 bits. */
    private static long commitMicros(BinlogEvent event) {
        ByteReader in = event.body();
        if (in.remaining() < COMMIT_TIME_AT + 7) {
            return event.micros();
        }
        in.skip(COMMIT_TIME_AT);
        return Numbers.littleEndian(in, 7) & ((1L << 55) - 1);
    }

    private Optional<FollowedTable> anyFollowed() {
        return tables.stream().filter(FollowedTable::takesEvents).findFirst();
    }

    private void haltIf(Optional<FollowedTable> table, String finding) throws InterruptedException {
        if (table.isPresent()) {
            throw haltAfterFlush(table.get(), finding);
        }
    }

    /** The transactions before this one still arrive, unless its own rows lie among theirs. */
    private FreshetException haltAfterFlush(FollowedTable table, String finding) throws InterruptedException {
        if (rows.touched().isEmpty()) {
            dispatch.flush(mark);
        }
        return table.halt(finding);
    }

    private FreshetException lost(String finding) {
        return Replica.lostBinlog(
                address, finding, tables.stream().map(FollowedTable::table).toList());
    }
}
