package dev.freshet.connectors.mysql;

import dev.freshet.connectors.mysql.rows.RowConverter;
import dev.freshet.connectors.mysql.rows.RowImage;
import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Times;
import java.time.ZoneId;
import java.util.Optional;

/** One table's changes that are not yet sent, from the binlog and from its copy. */
final class TableChanges {
    private final String source;
    private final ZoneId zone;
    private final int[] key;
    private final ChangesBuilder builder;

    /** The copied rows that do not fit their columns, and their keys, which the copy must not take for absent. */
    private final ChangesBuilder refused;

    private final ChangesBuilder refusedKeys;
    private final ChangedKeys changedKeys = new ChangedKeys();
    private RowConverter converter;
    private long addedRows;

    TableChanges(SourceTable table, ZoneId zone) {
        SourceSpec spec = table.source();
        this.source = spec.name();
        this.zone = zone;
        this.key = spec.schema().indexesOf(spec.key());
        this.builder = new ChangesBuilder(source, table.name().toString(), spec.schema());
        this.refused = new ChangesBuilder(source, table.name().toString(), spec.schema());
        this.refusedKeys = new ChangesBuilder(source, table.name().toString(), spec.schema());
        this.converter = new RowConverter(table, zone);
    }

    /** Takes further rows by this table's labels and character sets. */
    void convertBy(SourceTable table) {
        converter = new RowConverter(table, zone);
    }

    ChangedKeys changedKeys() {
        return changedKeys;
    }

    boolean isEmpty() {
        return builder.size() == 0;
    }

    Changes take() {
        return builder.build();
    }

    /** By how many rows the source's table has grown since the last call. */
    long takeAddedRows() {
        long added = addedRows;
        addedRows = 0;
        return added;
    }

    /** Adds a row that a query gave, unless the binlog has told of it since. */
    void copied(RowImage row, long micros) {
        if (changedKeys.isComplete() && changedKeys.contains(row.identity(key))) {
            return;
        }
        addedRows++;
        Optional<String> fault = converter.tryToAdd(row, Op.INSERT, micros, builder);
        if (fault.isPresent()) {
            boolean hasKey = key.length > 0
                    && converter.tryToAdd(row, Op.DELETE, micros, refusedKeys).isEmpty();
            converter.refuse(row, fault.get(), hasKey ? refused : builder);
        }
    }

    long refusedBytes() {
        return refused.size() == 0 ? 0 : refused.sizeInBytes() + refusedKeys.sizeInBytes();
    }

    /** The copied rows that were refused, as a part of the snapshot that names their keys. */
    Changes takeRefused() {
        Snapshot terms = new Snapshot(Optional.empty(), Optional.empty());
        return refused.build()
                .as(new Snapshot.Part(terms, false, false, refusedKeys.build().rows()));
    }

    void changed(Op op, RowImage row, long micros) {
        addedRows += op == Op.INSERT ? 1 : op == Op.DELETE ? -1 : 0;
        if (op != Op.INSERT && key.length == 0) {
            converter.refuse(row, needsKey(op.toString()), builder);
            return;
        } else if (changedKeys.isComplete()) {
            changedKeys.add(row.identity(key));
        }
        converter.add(row, op, micros, builder);
    }

    void updated(RowImage before, RowImage after, long micros) {
        if (!before.agreesWith(after, key)) {
            changed(Op.DELETE, before, micros);
        }
        changed(Op.UPDATE, after, micros);
    }

    /** The change that empties the source. */
    Changes truncated(long micros) {
        if (key.length == 0) {
            builder.refuseRow(new UnreadableRow(0, needsKey("TRUNCATE"), ""));
        }
        return snapshotPart(true, true, micros);
    }

    /** The changes so far, as a bound of a snapshot: keys that nothing names between its bounds are deleted. */
    Changes snapshotPart(boolean begins, boolean ends, long micros) {
        Changes built = take();
        Snapshot terms = new Snapshot(Optional.of(Times.instant(micros)), Optional.empty());
        return key.length == 0
                ? built
                : built.as(new Snapshot.Part(terms, begins, ends, built.rows().slice(0, 0)));
    }

    private String needsKey(String change) {
        return "source " + source + " has no key, so it takes no " + change;
    }
}
