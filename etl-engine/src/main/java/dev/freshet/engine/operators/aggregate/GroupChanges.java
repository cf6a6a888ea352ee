package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.operators.aggregate.accumulator.Accumulator;
import dev.freshet.engine.step.Output;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Collects the rows that groups take back and add.
 *
 * <p>Running values never overflow; only a result can. It is then the group's row that is rejected, and not the input
 * row that happened to come last. So every input row counts and can be taken back, and the group shows again as soon as
 * its results fit.
 */
final class GroupChanges {
    private final GroupingSpec grouping;
    private final int[] computedColumns;
    private final int[] blankColumns;
    private final PackBuilder changes;
    private final ByteWriter oldRow = new ByteWriter();
    private final ByteWriter newRow = new ByteWriter();

    GroupChanges(GroupingSpec grouping, List<AggregateColumn> computed, Schema schema) {
        this.grouping = grouping;
        this.computedColumns =
                schema.indexesOf(computed.stream().map(AggregateColumn::name).toList());
        this.blankColumns = schema.indexesOf(grouping.measures().stream()
                .filter(measure -> !computed.contains(measure))
                .map(AggregateColumn::name)
                .toList());
        this.changes = new PackBuilder(schema);
    }

    /** Takes back the group's row, unless it was rejected. */
    void retract(byte[] key, List<Accumulator> accumulators, int group) {
        put(key, accumulators, group, true);
    }

    void add(byte[] key, List<Accumulator> accumulators, int group, Output out) {
        put(key, accumulators, group, false).ifPresent(overflow -> {
            PackBuilder row = new PackBuilder(changes.schema().select(grouping.key()));
            putKey(key, row);
            row.endRow(false, RowPack.NO_CAUSE);
            out.report(row.build(), 0, overflow + "; the group is left out until it fits again");
        });
    }

    /** Adds the group's row, unless it was rejected. */
    void list(byte[] key, List<Accumulator> accumulators, int group) {
        put(key, accumulators, group, false);
    }

    long sizeInBytes() {
        return changes.sizeInBytes();
    }

    /** The changes so far, without those that replace a row by an equal one. */
    RowPack build() {
        RowPack rows = changes.build();
        int[] kept = new int[rows.size()];
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            if (row > 0 && rows.isRetraction(row - 1) && equalsPrevious(rows, row)) {
                count--;
            } else {
                kept[count++] = row;
            }
        }
        return count == rows.size() ? rows : rows.select(Arrays.copyOf(kept, count));
    }

    /** Puts the group's row, or else says which result does not fit. */
    private Optional<String> put(byte[] key, List<Accumulator> accumulators, int group, boolean retraction) {
        for (int i = 0; i < computedColumns.length; i++) {
            try {
                accumulators.get(i).appendResult(group, changes.column(computedColumns[i]));
            } catch (BadValueException e) {
                changes.abandonRow();
                return Optional.of(changes.schema().field(computedColumns[i]).name() + ": " + e.getMessage());
            }
        }
        for (int column : blankColumns) {
            changes.column(column).appendNull();
        }
        putKey(key, changes);
        changes.endRow(retraction, RowPack.NO_CAUSE);
        return Optional.empty();
    }

    private void putKey(byte[] key, PackBuilder row) {
        ByteReader in = new ByteReader(key);
        int by = grouping.by().size();
        WindowSpec window = grouping.window();
        if (window != null) {
            long start = in.readOrderedLong();
            row.column(by).putLong(window.bound(start));
            row.column(by + 1).putLong(window.bound(start + window.sizeMicros()));
        }
        RowCodec.read(in, row, 0, by);
    }

    private boolean equalsPrevious(RowPack rows, int row) {
        RowCodec.write(rows, row - 1, oldRow.clear());
        RowCodec.write(rows, row, newRow.clear());
        return Arrays.equals(oldRow.array(), 0, oldRow.size(), newRow.array(), 0, newRow.size());
    }
}
