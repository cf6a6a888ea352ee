package dev.freshet.engine.operators;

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
final class LastImages implements Operator, Recalling, Storing {
    private final String source;
    private final Images images;
    private final AbsentKeys absentKeys;
    private final PackBuilder changes;
    private final BitSet requiredColumns = new BitSet();
    /** The keys that this position has added, less those it has deleted. */
    private long growth;

    // The last delete, which may be the first half of an update that changes the key.
    private byte @Nullable [] deletedKey;
    private byte @Nullable [] deletedImage;

    LastImages(SourceSpec source, OperatorContext context) {
        this.source = source.name();
        this.images = new Images(source.key(), context);
        this.absentKeys = new AbsentKeys(images, context);
        this.changes = new PackBuilder(context.schema());
        for (int column = 0; column < source.schema().size(); column++) {
            requiredColumns.set(column, !source.schema().field(column).nullable());
        }
    }

    @Override
    public void accept(int port, RowPack arrived, Output out) {
        Column kept = KeptColumns.of(arrived);
        RowPack rows = KeptColumns.removeFrom(arrived, changes.schema());
        long position = out.moment().position();
        boolean inSnapshot = out.moment().snapshot(source).isPresent();
        // Rows are copied only from the first one that is more than the insert of a new key.
        int passed = 0;
        for (int row = 0; row < rows.size(); row++) {
            byte[] key = images.key(rows, row);
            byte[] old = images.get(key);
            if (rows.isRetraction(row)) {
                delete(key, old, rows.cause(row));
            } else if (kept.isNull(row) || !keepStored(KeptColumns.read(kept, row), key, old, rows, row, out)) {
                if (old != null && inSnapshot && images.repeats(old, rows, row)) {
                    images.touch(key, old, position);
                    continue;
                }
                makeRoom(key, old, rows.cause(row));
                images.put(key, rows, row, position);
                if (old == null && passed == row) {
                    passed++;
                } else {
                    changes.putRow(rows, row);
                }
            }
        }
        out.emit(rows.slice(0, passed));
        if (changes.size() > 0) {
            out.emit(changes.build());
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

    /** Applies or rejects a change that keeps stored values. Returns false for a new row that may have its NULLs. */
    private boolean keepStored(KeptColumns kept, byte[] key, byte @Nullable [] old, RowPack rows, int row, Output out) {
        // If the old key has no row, a copy of the table may have brought the row under its new key already.
        byte[] stored = kept.formerKey.length > 0 && deletedImage != null ? deletedImage : old;
        String objection = objection(kept, stored);
        if (objection != null) {
            out.report(rows, row, objection);
            if (old != null) {
                images.touch(key, old, out.moment().position());
            }
        } else if (stored != null) {
            byte[] merged =
                    images.merge(stored, kept.columns, rows, row, out.moment().position());
            if (old != null && out.moment().snapshot(source).isPresent() && images.repeats(old, merged)) {
                images.touch(key, old, out.moment().position());
            } else {
                makeRoom(key, old, rows.cause(row));
                images.put(key, merged);
                images.add(key, merged, rows.cause(row), changes);
            }
        }
        return objection != null || stored != null;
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
        return List.of(images.layout(changes.schema()));
    }

    @Override
    public void reshape(List<Relayout> relayouts) {
        images.reshape(relayouts.get(0));
    }
}
