package dev.freshet.engine.operators.source;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.records.block.DeleteLimit;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Deletes, when a snapshot ends, the keys that no sender has named since it began. It goes through the images a page at
 * a time: once to count where there is a limit, and once to delete. A key whose last change is newer than the snapshot stays.
 *
 * <pre>
 * (no key) → the snapshot under way: first position (unsigned), growth (signed), rows of unknown key (unsigned)
 * </pre>
 */
final class SnapshotDeletes {
    private record Progress(long firstPosition, long growth, long rowsOfUnknownKey) {}

    private static final class Sweep {
        final Moment.SnapshotPart last;
        final Progress progress;
        boolean deleting;
        byte @Nullable [] after;
        long keys;
        long absent;

        Sweep(Moment.SnapshotPart last, Progress progress) {
            this.last = last;
            this.progress = progress;
            this.deleting = last.snapshot().maxDeletes().isEmpty() && progress.rowsOfUnknownKey() == 0;
        }
    }

    private static final byte[] UNDER_WAY = {};

    private final RowImageStore images;
    private final @Nullable ChangeOrder order;
    private final State state;
    private final int pageRows;
    private final PackBuilder deletes;
    private @Nullable Sweep sweep;

    SnapshotDeletes(RowImageStore images, @Nullable ChangeOrder order, OperatorContext context) {
        this.order = order;
        this.images = images;
        this.state = context.state("snapshot");
        this.pageRows = context.packSize();
        this.deletes = new PackBuilder(context.schema());
    }

    /** Called once a part's rows are stored, with the number of keys by which they grew the source. */
    void endPart(Moment.SnapshotPart part, long growth, Output out) {
        long position = out.moment().position();
        Progress before = part.begins() ? new Progress(position, 0, 0) : stored();
        if (before == null) {
            if (part.ends()) {
                refuse(part, "its beginning is missing; send it again under another name", out);
            }
            return;
        }
        part.rejectedKeys().forEach(keys -> spare(keys, position));
        Progress progress = new Progress(
                before.firstPosition(), before.growth() + growth, before.rowsOfUnknownKey() + part.rowsOfUnknownKey());
        if (part.ends()) {
            state.remove(UNDER_WAY);
            sweep = new Sweep(part, progress);
        } else {
            store(progress);
        }
    }

    boolean isSweeping() {
        return sweep != null;
    }

    void sweepPage(Output out) {
        Sweep current = Objects.requireNonNull(sweep);
        List<State.Entry> page = images.page(current.after, pageRows);
        for (State.Entry entry : page) {
            boolean absent = RowImageStore.lastNamed(entry.value()) < current.progress.firstPosition()
                    && isInOrder(entry, current);
            if (absent && current.deleting) {
                images.takeBack(entry.key(), entry.value(), RowPack.NO_CAUSE, deletes);
                images.remove(entry.key());
            }
            current.absent += absent ? 1 : 0;
            current.keys++;
            current.after = entry.key();
        }
        out.emit(deletes.build());
        if (page.size() < pageRows) {
            boolean goesOn = !current.deleting && current.absent > 0 && mayDelete(current, out);
            current.deleting = true;
            current.after = null;
            sweep = goesOn ? current : null;
        }
    }

    /** Whether the source's order lets the snapshot delete this key. On the pass that deletes, the order notes that. */
    private boolean isInOrder(State.Entry image, Sweep current) {
        if (order == null) {
            return true;
        }
        Column value = order.valueOfDeletes(current.last.snapshot());
        byte[] last = order.last(image.key(), image.value());
        boolean inOrder = !order.isOlder(value, 0, last);
        if (inOrder && current.deleting) {
            order.advance(image.key(), value, 0, last);
        }
        return inOrder;
    }

    private static boolean mayDelete(Sweep counted, Output out) {
        long keysBefore = counted.keys - counted.progress.growth();
        String lack = String.format(Locale.ROOT, "it lacks %,d of %,d keys", counted.absent, keysBefore);
        Optional<String> objection = counted.progress.rowsOfUnknownKey() > 0
                ? Optional.of(
                        ", but any of them may be that of a row whose key cannot be read; mend such rows and send it again")
                : counted.last
                        .snapshot()
                        .maxDeletes()
                        .filter(limit -> !limit.allows(counted.absent, keysBefore))
                        .map(limit -> limit instanceof DeleteLimit.Default
                                ? ", as a failed export would; if that is right, send it again with --max-deletes "
                                        + counted.absent
                                : ", which is over --max-deletes " + limit
                                        + "; if that is right, raise the limit and send it again");
        objection.ifPresent(why -> refuse(counted.last, lack + why, out));
        return objection.isEmpty();
    }

    private static void refuse(Moment.SnapshotPart part, String why, Output out) {
        out.reject(part.origin(), "the snapshot's rows are loaded, but nothing is deleted: " + why, "");
    }

    private void spare(RowPack keys, long position) {
        for (int row = 0; row < keys.size(); row++) {
            byte[] key = RowCodec.write(keys, row, new ByteWriter()).toByteArray();
            byte[] image = images.get(key);
            if (image != null) {
                images.touch(key, image, position);
            }
        }
    }

    private @Nullable Progress stored() {
        byte[] bytes = state.get(UNDER_WAY);
        if (bytes == null) {
            return null;
        }
        ByteReader in = new ByteReader(bytes);
        return new Progress(in.readUnsigned(), in.readSigned(), in.readUnsigned());
    }

    private void store(Progress progress) {
        ByteWriter bytes = new ByteWriter()
                .writeUnsigned(progress.firstPosition())
                .writeSigned(progress.growth())
                .writeUnsigned(progress.rowsOfUnknownKey());
        state.put(UNDER_WAY, bytes.toByteArray());
    }
}
