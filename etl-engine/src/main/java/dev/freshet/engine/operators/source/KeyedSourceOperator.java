package dev.freshet.engine.operators.source;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Recalling;
import dev.freshet.engine.step.Relayout;
import dev.freshet.engine.step.Storing;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a keyed source's rows, so that an update or a delete can take back exactly the row that it replaces, and so
 * that a change can keep stored values.
 */
final class KeyedSourceOperator implements Operator, Recalling, Storing, LateChangeDetector {
    private final String source;
    private final OperatorContext context;
    private final RowImageStore images;
    private final @Nullable ChangeOrder order;
    private final SnapshotDeletes absentKeys;
    private final PackBuilder changes;
    private final BitSet requiredColumns = new BitSet();
    /** The keys that this position has added, less those it has deleted. */
    private long growth;

    private boolean inSnapshot;
    /** The rows at the start of the pack that only insert new keys. They are passed on as they are, with no copy. */
    private int passed;

    // The last delete, which may be the first half of an update that changes the key.
    private byte @Nullable [] deletedKey;
    private byte @Nullable [] deletedImage;

    KeyedSourceOperator(SourceSpec source, OperatorContext context) {
        this.source = source.name();
        this.images = new RowImageStore(source.key(), context);
        this.context = context;
        this.order = source.orderBy()
                .map(column -> new ChangeOrder(column, images, context))
                .orElse(null);
        this.absentKeys = new SnapshotDeletes(images, order, context);
        this.changes = new PackBuilder(context.schema());
        for (int column = 0; column < source.schema().size(); column++) {
            requiredColumns.set(column, !source.schema().field(column).nullable());
        }
    }

    @Override
    public void accept(int port, RowPack arrived, Output out) {
        Column kept = KeptColumns.of(arrived);
        RowPack rows = KeptColumns.removeFrom(arrived, changes.schema());
        inSnapshot = out.moment().snapshot(source).isPresent();
        passed = 0;
        // The rows with which a plan is changed or a table is adopted are no changes of a sender's, and have no order.
        ChangeOrder inForce = out.moment().instruction().isPresent() ? null : order;
        for (int row = 0; row < rows.size(); row++) {
            byte[] key = images.key(rows, row);
            byte[] old = images.get(key);
            KeptColumns keeps = kept.isNull(row) ? null : KeptColumns.read(kept, row);
            if (inForce == null) {
                apply(key, old, keeps, rows, row, out);
            } else {
                applyUnlessLate(inForce, key, old, keeps, rows, row, out);
            }
        }
        out.emit(rows.slice(0, passed));
        if (changes.size() > 0) {
            out.emit(changes.build());
        }
    }

    @Override
    public boolean isLate(RowPack rows, int row) {
        if (order == null || order.column >= rows.schema().size()) {
            return false;
        }
        byte[] key = images.key(rows, row);
        return order.isOlder(rows.column(order.column), row, order.last(key, images.get(key)));
    }

    private void applyUnlessLate(
            ChangeOrder by,
            byte[] key,
            byte @Nullable [] old,
            @Nullable KeptColumns kept,
            RowPack rows,
            int row,
            Output out) {
        Column values = rows.column(by.column);
        byte[] last = by.last(key, old);
        boolean needsValue = !rows.isRetraction(row) && (kept == null || !kept.columns.get(by.column));
        if (by.isOlder(values, row, last)) {
            ignore(key, old, rows.isRetraction(row), out);
        } else if (last != null && needsValue && values.isNull(row)) {
            out.report(
                    rows,
                    row,
                    rows.schema().field(by.column).name()
                            + ": a value is required to tell whether this change is older than the key's last");
            ignore(key, old, false, out);
        } else if (apply(key, old, kept, rows, row, out)) {
            by.advance(key, values, row, last);
        }
    }

    /** Returns false if the change is rejected. */
    private boolean apply(
            byte[] key, byte @Nullable [] old, @Nullable KeptColumns kept, RowPack rows, int row, Output out) {
        if (rows.isRetraction(row)) {
            delete(key, old, rows.cause(row));
        } else if (kept != null) {
            return keepStored(kept, key, old, rows, row, out);
        } else {
            replace(key, old, rows, row, out.moment().position());
        }
        return true;
    }

    /** A row that is ignored has still named its key to a snapshot, and a delete may still begin a change of key. */
    private void ignore(byte[] key, byte @Nullable [] old, boolean isDelete, Output out) {
        if (isDelete) {
            deletedKey = key;
            deletedImage = old;
        }
        if (old != null) {
            images.touch(key, old, out.moment().position());
        }
    }

    private void replace(byte[] key, byte @Nullable [] old, RowPack rows, int row, long position) {
        if (old != null && inSnapshot && images.repeats(old, rows, row)) {
            images.touch(key, old, position);
            return;
        }
        makeRoom(key, old, rows.cause(row));
        images.put(key, rows, row, position);
        if (old == null && passed == row) {
            passed++;
        } else {
            changes.putRow(rows, row);
        }
    }

    private void delete(byte[] key, byte @Nullable [] old, int cause) {
        deletedKey = key;
        deletedImage = old;
        if (old != null) {
            images.takeBack(key, old, cause, changes);
            images.remove(key);
            growth--;
        }
    }

    private void makeRoom(byte[] key, byte @Nullable [] old, int cause) {
        if (old == null) {
            growth++;
        } else {
            images.takeBack(key, old, cause, changes);
        }
    }

    /** Applies a change that keeps stored values, or rejects it and returns false. A new row has NULL for them. */
    private boolean keepStored(KeptColumns kept, byte[] key, byte @Nullable [] old, RowPack rows, int row, Output out) {
        // If the old key has no row, a copy of the table may have brought the row under its new key already.
        byte[] stored = kept.formerKey.length > 0 && deletedImage != null ? deletedImage : old;
        String objection = objection(kept, stored);
        if (objection != null) {
            out.report(rows, row, objection);
            ignore(key, old, false, out);
        } else if (stored == null) {
            replace(key, old, rows, row, out.moment().position());
        } else {
            byte[] merged =
                    images.merge(stored, kept.columns, rows, row, out.moment().position());
            if (old != null && inSnapshot && images.repeats(old, merged)) {
                images.touch(key, old, out.moment().position());
            } else {
                makeRoom(key, old, rows.cause(row));
                images.put(key, merged);
                images.add(key, merged, rows.cause(row), changes);
            }
        }
        return objection == null;
    }

    private @Nullable String objection(KeptColumns kept, byte @Nullable [] stored) {
        if (kept.formerKey.length > 0 && !Arrays.equals(kept.formerKey, deletedKey)) {
            return firstName(kept.columns) + ": the value is stored under the row's old key, which another shard keeps;"
                    + " send the whole row again";
        } else if (!kept.columns.intersects(requiredColumns)) {
            return null;
        }
        BitSet lacking = (stored == null ? (BitSet) kept.columns.clone() : images.nullColumns(stored));
        lacking.and(kept.columns);
        lacking.and(requiredColumns);
        return lacking.isEmpty() ? null : firstName(lacking) + ": a value is required, and none is stored for this key";
    }

    private String firstName(BitSet columns) {
        return changes.schema().field(columns.nextSetBit(0)).name();
    }

    @Override
    public void endPosition(Output out) {
        out.moment().snapshot(source).ifPresent(part -> absentKeys.endPart(part, growth, out));
        growth = 0;
        deletedKey = null;
        deletedImage = null;
    }

    @Override
    public boolean hasMore() {
        return absentKeys.isSweeping();
    }

    @Override
    public void resume(Output out) {
        absentKeys.sweepPage(out);
    }

    @Override
    public void recall(Consumer<RowPack> sink) {
        currentRows().forEach(sink);
    }

    /** Reads a page of state for each pack, as the stream is consumed. */
    Stream<RowPack> currentRows() {
        return Stream.iterate(
                        images.page(null, State.PAGE_ENTRIES),
                        page -> !page.isEmpty(),
                        page -> images.page(page.get(page.size() - 1).key(), State.PAGE_ENTRIES))
                .map(page -> {
                    page.forEach(image -> images.add(image.key(), image.value(), RowPack.NO_CAUSE, changes));
                    return changes.build();
                });
    }

    @Override
    public List<Schema> layouts() {
        return List.of(images.layout(changes.schema()), order == null ? Schema.of() : order.layout());
    }

    @Override
    public void reshape(List<Relayout> relayouts) {
        images.reshape(relayouts.get(0));
        ChangeOrder.reshape(relayouts.get(1), context);
    }
}
