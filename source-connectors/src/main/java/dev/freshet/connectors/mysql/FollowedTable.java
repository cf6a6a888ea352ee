package dev.freshet.connectors.mysql;

import static dev.freshet.records.Messages.quote;

import dev.freshet.connectors.mysql.TableMark.Phase;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Times;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One table in one run: how far it has come, and its changes that are not yet sent. */
final class FollowedTable {
    private final ZoneId zone;
    private final int[] key;
    private final ChangesBuilder changes;
    private final ChangedKeys changedKeys = new ChangedKeys();
    private Table table;
    private RowConverter converter;
    private TableMark mark;

    FollowedTable(Table table, TableMark mark, ZoneId zone) {
        SourceSpec source = table.source();
        this.zone = zone;
        this.key = source.schema().indexesOf(source.key());
        this.changes = new ChangesBuilder(source.name(), table.name().toString(), source.schema());
        this.table = table;
        this.converter = new RowConverter(table, zone);
        this.mark = mark;
    }

    Table table() {
        return table;
    }

    TableMark mark() {
        return mark;
    }

    ChangesBuilder changes() {
        return changes;
    }

    ChangedKeys changedKeys() {
        return changedKeys;
    }

    boolean takesEvents() {
        return mark.phase() == Phase.COPYING || mark.phase() == Phase.FOLLOWING;
    }

    void enter(Phase phase, List<byte[]> copiedThrough) {
        mark = mark.in(phase, copiedThrough);
    }

    /** Takes the table as the catalog has it now. That is right only at the end of the binlog. */
    void startFrom(Server server) {
        describe(server);
        mark = mark.with(Layout.of(table));
    }

    /** After an ALTER. The catalog may be further on than the binlog, so the next row must bear out what it says. */
    void alteredBy(LoggedStatement statement, Server server) {
        describe(server);
        Layout before = mark.layout();
        if (!before.meansTheSameAs(table)) {
            throw halt("was changed by " + statement + ", which gave a followed column another type");
        }
        boolean moved = statement.mayMoveColumns() && !before.ordinals().equals(table.ordinals());
        boolean inDoubt = moved || before.expectedWidth() > 0;
        mark = mark.with(
                Layout.of(table).placed(moved ? table.ordinals() : before.ordinals(), inDoubt ? table.width() : 0));
        changedKeys.giveUp();
    }

    /** For each column of the rows that follow this map, its place among the source's, or -1. */
    int[] placesIn(TableMap map) {
        Layout layout = mark.layout();
        int[] places = new int[map.width()];
        Arrays.fill(places, -1);
        for (int place = 0; place < layout.ordinals().size(); place++) {
            TableColumn column = table.columns().get(place);
            int ordinal = layout.ordinals().get(place);
            if (!map.holds(ordinal, column) || (layout.expectedWidth() > 0 && layout.expectedWidth() != map.width())) {
                throw halt("has rows in the binlog in which column " + quote(column.name())
                        + " is not where and what the catalog says");
            }
            places[ordinal] = place;
        }
        if (layout.expectedWidth() > 0) {
            mark = mark.with(layout.placed(layout.ordinals(), 0));
        }
        return places;
    }

    /** Adds a row that a query gave, unless the binlog has told of it since. */
    void copied(RowImage row, long micros) {
        if (mark.phase() != Phase.COPYING || !changedKeys.contains(row.identity(key))) {
            converter.add(row, Op.INSERT, micros, changes);
        }
    }

    void changed(Op op, RowImage row, long micros) {
        if (op != Op.INSERT && key.length == 0) {
            converter.refuse(row, needsKey(op.toString()), changes);
            return;
        } else if (mark.phase() == Phase.COPYING) {
            changedKeys.add(row.identity(key));
        }
        converter.add(row, op, micros, changes);
    }

    void updated(RowImage before, RowImage after, long micros) {
        if (!before.agreesWith(after, key)) {
            changed(Op.DELETE, before, micros);
        }
        changed(Op.UPDATE, after, micros);
    }

    /** The change that empties the source. A copy that was under way has nothing left to do. */
    Changes truncated(long micros) {
        enter(Phase.FOLLOWING, List.of());
        if (key.length == 0) {
            changes.refuseRow(new UnreadableRow(0, needsKey("TRUNCATE"), ""));
            return changes.build();
        }
        return snapshotPart(true, true, micros);
    }

    /** The changes so far, as a bound of a snapshot: keys that nothing names between its bounds are deleted. */
    Changes snapshotPart(boolean begins, boolean ends, long micros) {
        Changes built = changes.build();
        Snapshot terms = new Snapshot(Optional.of(Times.instant(micros)), Optional.empty());
        return key.length == 0
                ? built
                : built.as(new Snapshot.Part(terms, begins, ends, built.rows().slice(0, 0)));
    }

    FreshetException halt(String finding) {
        String source = table.source().name();
        return new FreshetException(
                Fault.INTEGRITY,
                "source " + source + ": " + table.name() + " " + finding
                        + "; see that the pipeline fits the table, then" + " start the agent once with --resnapshot "
                        + source);
    }

    private void describe(Server server) {
        table = Table.describe(server, table.name(), table.source());
        converter = new RowConverter(table, zone);
    }

    private String needsKey(String change) {
        return "source " + table.source().name() + " has no key, so it takes no " + change;
    }
}
