package dev.freshet.connectors.mysql;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.mysql.binlog.LayoutTracker;
import dev.freshet.connectors.mysql.cursor.RowCount;
import dev.freshet.connectors.mysql.cursor.TableMark;
import dev.freshet.connectors.mysql.cursor.TableMark.Phase;
import dev.freshet.connectors.mysql.rows.RowDecoder;
import dev.freshet.connectors.mysql.rows.TableMap;
import dev.freshet.connectors.mysql.schema.ColumnLayout;
import dev.freshet.connectors.mysql.schema.LoggedStatement;
import dev.freshet.connectors.mysql.schema.LoggedStatement.Effect;
import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.schema.TableInDoubt;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.bytes.ByteReader;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One table in one run: how far it has come, and what becomes of it when it falls into doubt. */
final class FollowedTable {
    private final BinlogSession session;
    private final ConnectorContext staging;
    private final LayoutTracker layouts;
    private final TableChanges changes;
    private final CopySchedule schedule = new CopySchedule(System::nanoTime);
    private TableMark mark;
    private @Nullable RowDecoder decoder;
    private String lastSuspect = "a statement before the agent's last stop";

    FollowedTable(
            SourceTable table,
            TableMark mark,
            ColumnLayout layout,
            BinlogSession session,
            ConnectorContext staging,
            ZoneId zone) {
        this.session = session;
        this.staging = staging;
        this.layouts = new LayoutTracker(
                session.catalog(),
                table,
                layout,
                mark.tableId(),
                decision -> staging.notice(table.source().name() + ": " + table.name() + " " + decision));
        this.changes = new TableChanges(table, zone);
        this.mark = mark;
    }

    SourceTable table() {
        return layouts.table();
    }

    String source() {
        return table().source().name();
    }

    ColumnLayout layout() {
        return layouts.layout();
    }

    Phase phase() {
        return mark.phase();
    }

    /** The same object for as long as nothing in it changes. */
    TableMark mark() {
        if (!mark.layout().equals(layouts.layout()) || mark.tableId() != layouts.tableId()) {
            mark = mark.with(layouts.layout(), layouts.tableId());
        }
        RowCount count = mark.rowCount().plus(changes.takeAddedRows());
        if (!count.equals(mark.rowCount())) {
            mark = mark.with(count);
        }
        return mark;
    }

    /** Whether a statement may have added rows with no event for them, which a {@link RowCountCheck} is yet to tell. */
    boolean isInQuestion() {
        return mark.rowCount().inQuestion();
    }

    /** Takes a table with no key to hold this count at the reader's place. The rows of any other are not counted. */
    void countFrom(RowCount count) {
        mark = mark().with(table().source().isKeyed() ? RowCount.UNKNOWN : count);
    }

    TableChanges changes() {
        return changes;
    }

    CopySchedule schedule() {
        return schedule;
    }

    boolean takesEvents() {
        return phase() == Phase.COPYING || phase() == Phase.FOLLOWING;
    }

    void enter(Phase phase, List<byte[]> copiedThrough) {
        mark = mark.in(phase, copiedThrough);
        if (phase != Phase.COPYING) {
            changes.changedKeys().giveUp();
        }
    }

    /** Takes the table to have this layout from the reader's place on. */
    void startFrom(SourceTable table, ColumnLayout layout) {
        layouts.startFrom(table, layout);
        changes.convertBy(table);
        decoder = null;
    }

    void forgetTableId() {
        layouts.forgetTableId();
    }

    /** Compares the table with the catalog. The position is the reader's. */
    void review(BinlogPosition at) throws InterruptedException {
        try {
            if (takesEvents()) {
                layouts.review(at);
                decoder = null;
            }
        } catch (TableInDoubt e) {
            doubt(e.finding());
        }
    }

    /**
     * How to read the rows that follow a table map; empty if it has put the table in doubt.
     *
     * @param map the event after the table's name
     */
    Optional<RowDecoder> decoderFor(long id, ByteReader map, BinlogPosition at, long micros)
            throws InterruptedException {
        try {
            if (decoder == null || id != layouts.tableId() || !decoder.map().isSameAs(map)) {
                decoder = layouts.decoderFor(TableMap.read(id, map), at, TimeUnit.MICROSECONDS.toSeconds(micros));
                changes.convertBy(table());
            }
            return Optional.of(decoder);
        } catch (TableInDoubt e) {
            doubt(e.finding());
            return Optional.empty();
        }
    }

    /** For a statement that has an effect on the table, and begins at this position. */
    void changedBy(LoggedStatement statement, Effect effect, BinlogPosition at) throws InterruptedException {
        decoder = null;
        try {
            switch (effect) {
                case TRUNCATES -> layouts.altered(statement, at);
                case ALTERS -> alter(statement, at);
                case WRITES -> doubt("was changed by " + statement + " under a binlog_format other than ROW");
                case REWRITES -> {
                    if (!table().source().isKeyed()) {
                        // If the table or a column is gone, that is the better reason to stop for.
                        session.catalog().describe(table());
                    }
                    doubt("was changed by " + statement);
                }
                case NONE -> {}
            }
        } catch (TableInDoubt e) {
            doubt(e.finding());
        }
    }

    /** For a statement whose text leaves the table alone. */
    void passedBy(LoggedStatement statement, BinlogPosition at) throws InterruptedException {
        if (!takesEvents() || isInQuestion() || !session.indirectWrites().mayChange(table().name(), statement, at)) {
            return;
        }
        RowCount count = mark().rowCount();
        if (count.isKnown()) {
            lastSuspect = statement.toString();
            schedule.doubted();
            countFrom(count.questioned(true));
        } else {
            doubt("may be changed through a trigger, a view or a function by " + statement
                    + ", which ran under a binlog_format other than ROW");
        }
    }

    /** Settles the question by the rows that the table holds at the reader's place. */
    void counted(long rows) {
        RowCount expected = mark().rowCount();
        if (rows != expected.rows()) {
            doubt("has " + rows + " rows where the binlog accounts for " + expected.rows()
                    + ", so a trigger, a view or a function may have changed it under a binlog_format other than ROW, in or"
                    + " after " + lastSuspect);
        }
        countFrom(expected.questioned(false));
    }

    /**
     * Has the table copied again, and passes over its events until then. Throws for a source with no key.
     *
     * @param finding goes on from the table's name
     */
    void doubt(String finding) {
        if (!takesEvents() && phase() != Phase.COPIED_AHEAD) {
            return;
        } else if (!table().source().isKeyed()) {
            throw new FreshetException(
                    Fault.INTEGRITY,
                    "source " + source() + ": " + table().name() + " " + finding + "; with no key it cannot be copied"
                            + " again, so give the source a key and rebuild its tables, or start the agent once with"
                            + " --resnapshot " + source() + " to go on from the present");
        }
        staging.notice(source() + ": " + table().name() + " " + finding + "; it will be copied again");
        staging.stalled(source(), "its table must be copied again");
        schedule.doubted();
        enter(Phase.TO_COPY, List.of());
    }

    private void alter(LoggedStatement statement, BinlogPosition at) throws TableInDoubt, InterruptedException {
        layouts.altered(statement, at);
        if (phase() == Phase.COPYING) {
            throw new TableInDoubt("was changed by " + statement + " during its copy, which may reorder its keys");
        }
        staging.notice(source() + ": going on after " + statement + ", which leaves its values as they are");
    }
}
