package dev.freshet.connectors.mysql.binlog;

import static dev.freshet.records.Messages.quote;

import dev.freshet.connectors.mysql.rows.RowDecoder;
import dev.freshet.connectors.mysql.rows.TableMap;
import dev.freshet.connectors.mysql.schema.ColumnLayout;
import dev.freshet.connectors.mysql.schema.ColumnLayout.Tail;
import dev.freshet.connectors.mysql.schema.LayoutForecast;
import dev.freshet.connectors.mysql.schema.LayoutForecast.Step;
import dev.freshet.connectors.mysql.schema.LoggedStatement;
import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.schema.TableColumn;
import dev.freshet.connectors.mysql.schema.TableInDoubt;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Knows a table's layout at the reader's place in the binlog, or says that it does not.
 *
 * <p>A stock server's table maps give types but no names, so two {@code INT} columns can trade places without a trace in
 * them. But every ALTER, logged or not, gives the table a new id in the binlog and a new {@code create_time} in the
 * catalog. So the catalog is asked at each new id, and whatever differs there must be explained by a {@link
 * LayoutForecast}.
 *
 * <p>A source with a key can be copied again, so for it the least suspicion is a doubt. One with no key cannot, so it goes
 * on for as long as each table map can be placed with certainty.
 */
public final class LayoutTracker {
    private static final String UNLOGGED = "was altered by a statement that is not in the binlog";

    private enum State {
        /** The layout holds until the next logged statement. */
        EXPLAINED,
        /** The layout changes to the catalog's at some place before {@code reviewedThrough} that nothing marks. */
        UNEXPLAINED
    }

    private final PositionedCatalog catalog;
    private final Consumer<String> decisions;
    private final Deque<Step> ahead = new ArrayDeque<>();
    private SourceTable table;
    private ColumnLayout layout;
    private long tableId;
    private State state = State.EXPLAINED;

    /** Where the catalog was read that gave {@link #table}. */
    private @Nullable BinlogPosition reviewedThrough;

    /** Decisions are told in words that go on from the table's name. */
    public LayoutTracker(
            PositionedCatalog catalog,
            SourceTable table,
            ColumnLayout layout,
            long tableId,
            Consumer<String> decisions) {
        this.catalog = catalog;
        this.table = table;
        this.layout = layout;
        this.tableId = tableId;
        this.decisions = decisions;
    }

    /** As the catalog last gave it. Its followed columns mean what they do at the reader's place. */
    public SourceTable table() {
        return table;
    }

    public ColumnLayout layout() {
        return layout;
    }

    public long tableId() {
        return tableId;
    }

    /** Takes the table to have this layout at the reader's place. */
    public void startFrom(SourceTable described, ColumnLayout known) {
        table = described;
        layout = known;
        state = State.EXPLAINED;
        reviewedThrough = null;
        ahead.clear();
        forgetTableId();
    }

    /** A server that starts anew gives out the same ids again. */
    public void forgetTableId() {
        tableId = TableMap.NO_ID;
    }

    /** Compares the layout with the catalog, unless that was done for a later place than this. */
    public void review(BinlogPosition at) throws TableInDoubt, InterruptedException {
        if (!isReviewed(at)) {
            PositionedCatalog.Reading reading = readCatalog();
            if (isUnchanged(reading)) {
                accept(reading);
            } else {
                forecast(at, reading);
            }
        }
    }

    /** For a statement that leaves the followed columns in the table, and begins at this place. */
    public void altered(LoggedStatement statement, BinlogPosition at) throws TableInDoubt, InterruptedException {
        if (statement.columnChanges(table).isEmpty()) {
            review(at);
        } else if (ahead.isEmpty() && !(isReviewed(at) && state == State.UNEXPLAINED)) {
            // A later statement may have undone this one, so a catalog that looks unchanged proves nothing.
            forecast(at, readCatalog());
        }
        Step step = ahead.poll();
        layout = step == null ? layout : step.layout();
        forgetTableId();
    }

    /**
     * Checks a table map, and returns how its rows are read.
     *
     * @param seconds when its transaction was committed
     */
    public RowDecoder decoderFor(TableMap map, BinlogPosition at, long seconds)
            throws TableInDoubt, InterruptedException {
        if (map.id() != tableId || !map.fits(layout)) {
            review(at);
        }
        boolean isAfterLastAlter = seconds > table.layout().alteredAt();
        ColumnLayout placing = state == State.UNEXPLAINED ? choose(map, at, seconds) : layout;
        if (state == State.EXPLAINED && map.id() != tableId && !isAfterLastAlter && !map.hasNames()) {
            suspectHiddenAlter();
        }
        if (map.hasNames()) {
            if (!Arrays.equals(ordinals(map::ordinalOf), ordinals(placing::ordinalOf))) {
                suspect(UNLOGGED);
            }
        } else if (!map.fits(placing) && !(map.width() > placing.slots().size() && mayHaveTail(isAfterLastAlter))) {
            throw new TableInDoubt("has rows of " + map.width() + " columns in the binlog, where "
                    + placing.slots().size() + " were expected");
        }
        ToIntFunction<String> ordinalOf = map.hasNames() ? map::ordinalOf : placing::ordinalOf;
        for (TableColumn column : table.columns()) {
            requireHeld(map, ordinalOf.applyAsInt(column.name()), column, placing, isAfterLastAlter);
        }
        if (state == State.UNEXPLAINED && placing.equals(table.layout()) && !map.hasNames()) {
            adoptCatalog();
        }
        if (state == State.EXPLAINED) {
            tableId = map.id();
        }
        return new RowDecoder(table, map, ordinalOf);
    }

    private boolean isReviewed(BinlogPosition at) {
        boolean reviewed = reviewedThrough != null && at.compareTo(reviewedThrough) < 0;
        if (!reviewed && state == State.UNEXPLAINED) {
            adoptCatalog();
        }
        return reviewed;
    }

    private boolean isUnchanged(PositionedCatalog.Reading reading) {
        ColumnLayout now = reading.table().layout();
        return layout.alteredAt() == now.alteredAt() && layout.agreesWith(now);
    }

    private void accept(PositionedCatalog.Reading reading) {
        table = reading.table();
        layout = table.layout();
        reviewedThrough = reading.at();
    }

    private void forecast(BinlogPosition at, PositionedCatalog.Reading reading)
            throws TableInDoubt, InterruptedException {
        LayoutForecast forecast = LayoutForecast.of(layout, catalog.statementsBetween(at, reading), reading.table());
        table = reading.table();
        reviewedThrough = reading.at();
        ahead.clear();
        if (!forecast.isExplained()) {
            suspect(UNLOGGED);
            decisions.accept(UNLOGGED + "; its followed columns have the same types, so it goes on");
            state = State.UNEXPLAINED;
            return;
        } else if (forecast.weakness().isPresent()) {
            suspect(forecast.weakness().get());
        }
        ahead.addAll(forecast.steps());
        if (ahead.isEmpty()) {
            accept(reading);
        }
    }

    private PositionedCatalog.Reading readCatalog() throws TableInDoubt {
        try {
            return catalog.read(table);
        } catch (FreshetException e) {
            // What is gone may be back by the time of the copy, which stops if it is not.
            if (e.fault() == Fault.INPUT && table.source().isKeyed()) {
                throw new TableInDoubt("is gone, or lacks a followed column");
            }
            throw e;
        }
    }

    private void adoptCatalog() {
        layout = table.layout();
        state = State.EXPLAINED;
        forgetTableId();
    }

    /** Decides on which side of an unlogged ALTER a map lies. */
    private ColumnLayout choose(TableMap map, BinlogPosition at, long seconds)
            throws TableInDoubt, InterruptedException {
        ColumnLayout now = table.layout();
        if (map.id() == tableId) {
            return layout;
        } else if (seconds > now.alteredAt() || map.hasNames()) {
            return now;
        } else if (seconds == now.alteredAt() && map.fits(now)) {
            // Times are in whole seconds, so these rows may be on either side.
            boolean samePlaces = Arrays.equals(ordinals(layout::ordinalOf), ordinals(now::ordinalOf));
            if (!map.fits(layout)
                    || (samePlaces && catalog.isRecent(table))
                    || catalog.outlivesAlter(map.id(), table, at)) {
                return now;
            }
        }
        throw new TableInDoubt(UNLOGGED + ", so nothing tells where the columns of some of its rows lie");
    }

    /** The rows are no younger than the last ALTER, so one before them may since have been undone or covered. */
    private void suspectHiddenAlter() throws TableInDoubt {
        if (tableId != TableMap.NO_ID || ahead.stream().anyMatch(Step::coversTracks)) {
            suspect("was altered after rows whose columns' places cannot be confirmed");
        }
    }

    private boolean mayHaveTail(boolean isAfterLastAlter) {
        return isAfterLastAlter || table.layout().tail() != Tail.NONE;
    }

    private void requireHeld(
            TableMap map, int ordinal, TableColumn column, ColumnLayout placing, boolean isAfterLastAlter)
            throws TableInDoubt {
        // A column that the source has gained may be younger than these rows.
        boolean comesLater = ordinal < 0 && placing.isComplete() && placing.ordinalOf(column.name()) < 0;
        if (comesLater || map.holds(ordinal, column)) {
            return;
        } else if (isAfterLastAlter && ordinal == column.ordinal()) {
            // The catalog describes these very rows, so another copy would end here too.
            throw SourceTable.unreadable(column, table.name(), table.source());
        }
        throw new TableInDoubt("has rows in the binlog in which column " + quote(column.name())
                + " is not where and what the catalog says");
    }

    private int[] ordinals(ToIntFunction<String> ordinalOf) {
        return table.columns().stream()
                .map(TableColumn::name)
                .mapToInt(ordinalOf)
                .toArray();
    }

    private void suspect(String finding) throws TableInDoubt {
        if (table.source().isKeyed()) {
            throw new TableInDoubt(finding);
        }
    }
}
