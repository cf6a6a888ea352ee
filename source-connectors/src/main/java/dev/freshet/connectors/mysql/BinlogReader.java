package dev.freshet.connectors.mysql;

import dev.freshet.connectors.mysql.binlog.BinlogEvent;
import dev.freshet.connectors.mysql.binlog.BinlogStream;
import dev.freshet.connectors.mysql.binlog.LostBinlog;
import dev.freshet.connectors.mysql.binlog.OpenTransaction;
import dev.freshet.connectors.mysql.binlog.OpenTransaction.RolledBack;
import dev.freshet.connectors.mysql.binlog.XaTransactions;
import dev.freshet.connectors.mysql.cursor.RowCount;
import dev.freshet.connectors.mysql.cursor.TableMark.Phase;
import dev.freshet.connectors.mysql.rows.BinlogNumbers;
import dev.freshet.connectors.mysql.schema.LoggedStatement;
import dev.freshet.connectors.mysql.server.BinlogMark;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Op;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.DamagedBytesException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Follows the binlog's transactions, and tells each followed table what those that commit have done to it. */
final class BinlogReader implements OpenTransaction.Sink {
    private static final Duration IDLE_CHECK = Duration.ofMillis(100);
    private static final int COMMIT_TIME_AT = 42;
    private static final int COMMIT_TIME_BYTES = 7;
    private static final int MARIADB_FLAGS_AT = 12;
    private static final int STANDALONE = 1;
    private static final int PREPARED_XA = 64;

    /** Is called between transactions, and several times a second while there are none. */
    interface Watcher {
        void reached(BinlogMark mark) throws InterruptedException;
    }

    private enum State {
        BETWEEN_TRANSACTIONS,
        /** The next statement is a whole transaction, unless it is a BEGIN. */
        ANNOUNCED,
        AWAITING_COMMIT
    }

    private final BinlogStream stream;
    private final BinlogSession session;
    private final List<FollowedTable> tables;
    private final ChangeDispatcher dispatch;
    private final RowEvents rows;
    private final OpenTransaction transaction;
    private final XaTransactions xa;
    private final List<Watcher> watchers = new ArrayList<>();
    private final List<FollowedTable> truncated = new ArrayList<>();
    private State state = State.BETWEEN_TRANSACTIONS;
    private BinlogMark mark;
    private long micros;

    /** The file may be another of the same name until its first event has shown otherwise. */
    private boolean recognised;

    BinlogReader(
            BinlogStream stream,
            BinlogSession session,
            List<FollowedTable> tables,
            ChangeDispatcher dispatch,
            BinlogMark start,
            List<RolledBack> rolledBack) {
        this.stream = stream;
        this.session = session;
        this.tables = tables;
        this.dispatch = dispatch;
        this.rows = new RowEvents(tables, session.names(), dispatch);
        this.transaction = new OpenTransaction(this, rolledBack);
        this.xa = new XaTransactions(session.server(), session.queries());
        this.mark = start;
        this.micros = start.micros();
    }

    void watch(Watcher watcher) {
        watchers.add(watcher);
    }

    /** The end of the last whole transaction. */
    BinlogMark mark() {
        return mark;
    }

    void readThrough(BinlogPosition end) throws InterruptedException {
        while (!recognised || mark.position().compareTo(end) < 0) {
            readNext();
        }
        callWatchers();
    }

    /** Takes one transaction, or one event that stands alone, if it comes soon. */
    void readNext() throws InterruptedException {
        try {
            callWatchers();
            do {
                BinlogEvent event = stream.next(IDLE_CHECK);
                if (event == null) {
                    dispatch.requireAlive();
                } else if (!event.isHeartbeat()) {
                    take(event);
                }
            } while (state != State.BETWEEN_TRANSACTIONS);
            dispatch.reached(mark, stream.hasMore());
        } catch (DamagedBytesException e) {
            throw lost("cannot be read after " + mark.position() + ": " + e.getMessage());
        } catch (FreshetException e) {
            // The transactions before a stop still arrive, unless the rows of an unfinished one lie among theirs.
            if (e.fault() != Fault.ENVIRONMENT && !rows.hasChangedRows()) {
                dispatch.flushRows(mark);
            }
            throw e;
        }
    }

    void callWatchers() throws InterruptedException {
        for (Watcher watcher : watchers) {
            watcher.reached(mark);
        }
    }

    @Override
    public void apply(BinlogEvent event) throws InterruptedException {
        switch (event.type()) {
            case BinlogEvent.TABLE_MAP -> rows.map(event, mark.position(), micros);
            case BinlogEvent.WRITE_ROWS, BinlogEvent.WRITE_ROWS_V1 -> rows.rows(event, Op.INSERT, micros);
            case BinlogEvent.UPDATE_ROWS, BinlogEvent.UPDATE_ROWS_V1 -> rows.rows(event, Op.UPDATE, micros);
            case BinlogEvent.DELETE_ROWS, BinlogEvent.DELETE_ROWS_V1 -> rows.rows(event, Op.DELETE, micros);
            case BinlogEvent.PARTIAL_UPDATE_ROWS -> rows.doubt(event, "was changed under binlog_row_value_options");
            default -> execute(session.queries().read(event));
        }
    }

    @Override
    public boolean hasChangedRows() {
        return rows.hasChangedRows();
    }

    private void take(BinlogEvent event) throws InterruptedException {
        switch (event.type()) {
            case BinlogEvent.ROTATE -> rotate(event);
            case BinlogEvent.FORMAT -> recognise(event);
            case BinlogEvent.GTID, BinlogEvent.ANONYMOUS_GTID -> announce(commitMicros(event));
            case BinlogEvent.TAGGED_GTID -> announce(event.micros());
            case BinlogEvent.MARIADB_GTID -> beginOnMariaDb(event);
            case BinlogEvent.QUERY, BinlogEvent.EXECUTE_LOAD -> takeStatement(event);
            case BinlogEvent.XID -> commit();
            case BinlogEvent.XA_PREPARE -> {
                if (!event.commitsInOnePhase()) {
                    xa.prepare();
                }
                commit();
            }
            case BinlogEvent.INCIDENT -> {
                doubtAll("may lack changes: the server logged an incident");
                commit();
            }
            default -> takeOther(event);
        }
        if (state == State.BETWEEN_TRANSACTIONS) {
            advancePast(event);
        }
    }

    private void takeOther(BinlogEvent event) throws InterruptedException {
        if (event.isContent()) {
            takeContent(event);
        } else if (!event.isIdle()) {
            doubtAll("may be changed by an event of type " + event.type() + " after " + mark.position()
                    + ", which is compressed or unknown");
            // A compressed transaction or statement holds its own end.
            if (state == State.ANNOUNCED) {
                commit();
            }
        }
    }

    private void takeStatement(BinlogEvent event) throws InterruptedException {
        LoggedStatement statement = session.queries().read(event);
        switch (statement.control()) {
            case BEGIN -> awaitCommit(event);
            case XA_START -> {
                awaitCommit(event);
                xa.start(mark.position());
            }
            case XA_END -> xa.name(statement.xid());
            case COMMIT -> commit();
            case ROLLBACK -> rollBack();
            case XA_COMMIT -> {
                if (!xa.isOpen() && !xa.commit(statement.xid(), mark.position(), this::takeContent)) {
                    doubtAll("may be changed by an XA transaction that was prepared in a binlog which is gone");
                }
                commit();
            }
            case XA_ROLLBACK -> {
                xa.rollBack(statement.xid());
                commit();
            }
            case SAVEPOINT, ROLLBACK_TO, NONE -> {
                takeContent(event);
                if (state != State.AWAITING_COMMIT) {
                    commit();
                }
            }
        }
    }

    private void takeContent(BinlogEvent event) throws InterruptedException {
        if (xa.isOpen()) {
            xa.add(event);
        } else if (event.type() != BinlogEvent.QUERY) {
            transaction.add(event, mark.position());
        } else {
            LoggedStatement statement = session.queries().read(event);
            switch (statement.control()) {
                case SAVEPOINT -> transaction.savepoint(statement.savepoint());
                case ROLLBACK_TO -> {
                    if (!transaction.rollBackTo(statement.savepoint(), mark.position())) {
                        doubtAll("has rows in the binlog that " + statement + " may have taken back");
                    }
                }
                case NONE -> transaction.add(event, mark.position());
                default -> {}
            }
        }
    }

    private void execute(LoggedStatement statement) throws InterruptedException {
        session.indirectWrites().note(statement);
        for (FollowedTable table : tables) {
            LoggedStatement.Effect effect = statement.effectOn(table.table());
            if (effect == LoggedStatement.Effect.NONE) {
                table.passedBy(statement, mark.position());
            } else if (table.takesEvents()) {
                // No cursor may hold the layout after a statement with the position before it.
                if (!rows.hasChangedRows() && !dispatch.isCursorDue()) {
                    dispatch.flush(mark);
                }
                dispatch.cursorIsDue();
                table.changedBy(statement, effect, mark.position());
                if (effect == LoggedStatement.Effect.TRUNCATES && table.takesEvents()) {
                    truncated.add(table);
                }
            }
        }
    }

    private void announce(long commitMicros) {
        micros = Math.max(micros, commitMicros);
        state = State.ANNOUNCED;
    }

    private void awaitCommit(BinlogEvent begin) {
        micros = state == State.BETWEEN_TRANSACTIONS ? Math.max(micros, begin.micros()) : micros;
        state = State.AWAITING_COMMIT;
    }

    private void beginOnMariaDb(BinlogEvent gtid) {
        ByteReader in = gtid.body();
        in.skip(MARIADB_FLAGS_AT);
        int flags = in.readByte();
        announce(gtid.micros());
        if ((flags & STANDALONE) == 0) {
            state = State.AWAITING_COMMIT;
        }
        if ((flags & PREPARED_XA) != 0) {
            xa.start(mark.position());
        }
    }

    private void commit() throws InterruptedException {
        xa.commitOpen(this::takeContent);
        transaction.end();
        rows.endTransaction();
        state = State.BETWEEN_TRANSACTIONS;
    }

    private void rollBack() throws InterruptedException {
        xa.rollBack("");
        transaction.rollBack(mark.position());
        commit();
    }

    private void rotate(BinlogEvent event) throws InterruptedException {
        // A server that crashed leaves its last transaction unfinished, and has rolled it back.
        if (state != State.BETWEEN_TRANSACTIONS
                && !event.rotation().file().equals(mark.position().file())) {
            rollBack();
        }
    }

    private void recognise(BinlogEvent format) {
        String birthmark = format.birthmark();
        if (!mark.birthmark().isEmpty() && !mark.birthmark().equals(birthmark)) {
            throw lost(
                    "has another " + mark.position().file() + " than was read, so it was reset or is another server's");
        }
        if (format.followsServerStart()) {
            tables.forEach(FollowedTable::forgetTableId);
        }
        mark = new BinlogMark(mark.position(), birthmark, micros);
        recognised = true;
    }

    private void advancePast(BinlogEvent event) throws InterruptedException {
        BinlogPosition next = event.positionAfter(mark.position());
        mark = new BinlogMark(next, next.file().equals(mark.position().file()) ? mark.birthmark() : "", micros);
        if (!truncated.isEmpty()) {
            // A copy that was under way has nothing left to do.
            for (FollowedTable table : truncated) {
                table.enter(Phase.FOLLOWING, List.of());
                table.countFrom(RowCount.EMPTY);
            }
            dispatch.send(
                    truncated.stream()
                            .map(table -> table.changes().truncated(micros))
                            .toList(),
                    mark);
            truncated.clear();
        }
    }

    /** MySQL 8 adds the commit's microsecond, in 55 bits. */
    private static long commitMicros(BinlogEvent event) {
        ByteReader in = event.body();
        if (in.remaining() < COMMIT_TIME_AT + COMMIT_TIME_BYTES) {
            return event.micros();
        }
        in.skip(COMMIT_TIME_AT);
        return BinlogNumbers.littleEndian(in, COMMIT_TIME_BYTES) & ((1L << 55) - 1);
    }

    private void doubtAll(String finding) {
        tables.stream().filter(FollowedTable::takesEvents).forEach(table -> table.doubt(finding));
    }

    private FreshetException lost(String finding) {
        return LostBinlog.failure(
                session.server().address(),
                finding,
                tables.stream().map(FollowedTable::table).toList());
    }
}
