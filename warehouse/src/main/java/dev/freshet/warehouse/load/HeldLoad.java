package dev.freshet.warehouse.load;

import static java.util.Objects.requireNonNull;

import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Rejects;
import dev.freshet.warehouse.WarehouseException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The loading of one group for a caller that has no log, and keeps the parts in its own checkpoints instead. Parts are
 * staged as they are made, but a commit is held until the caller releases it. One thread fills, cuts and saves; another
 * may {@linkplain #commitThrough commit}.
 *
 * <pre>
 * saved  = version (1), commits (4), commit..., the open commit's start (8), parts, commits again (4)
 * commit = from (8), to (8), staged time (8), parts
 * parts  = for each: length (4), table (text) and part; then 0 (4)
 * </pre>
 *
 * <p>The first commit is an empty one at where the warehouse stood. Its time tells that warehouse from another that
 * happens to be at the same position.
 */
public final class HeldLoad implements AutoCloseable {
    private static final int VERSION = 1;
    private static final int LONGEST_PART_BYTES = 64 << 20;
    private static final int NO_MORE_PARTS = 0;

    private record Cut(Draft draft, long stagedMicros) {}

    private record Standing(long position, long stagedMicros) {}

    private final LoadTarget target;
    private final LoadSettings settings;
    private final Consumer<LoadStatus> troubles;
    private final Claim claim;
    private final Semaphore freeBytes;
    private final Backlog backlog;
    private final Map<String, PartCodec> codecs = new HashMap<>();
    private final Deque<Cut> held = new ConcurrentLinkedDeque<>();
    private Draft open;
    private volatile Standing loaded;

    /** Claims the group, waiting out outages as the settings say. */
    public HeldLoad(LoadTarget target, LoadSettings settings, Consumer<LoadStatus> troubles) {
        this.target = target;
        this.settings = settings;
        this.troubles = troubles;
        this.freeBytes = new Semaphore(settings.partBytes());
        this.backlog = new Backlog(settings.backlogBytes());
        this.claim = persist(settings, troubles, () -> target.claim(settings.claimRequest()));
        this.loaded = new Standing(claim.position(), claim.stagedMicros());
        this.open = draftFrom(claim.position());
        settings.tables().forEach(table -> codecs.put(table.name(), new PartCodec(table)));
        codecs.put(Rejects.TABLE.name(), new PartCodec(Rejects.TABLE));
    }

    /** Repeats a call to the warehouse until it succeeds, the settings give up, or the thread is interrupted. */
    public static <T> T persist(LoadSettings settings, Consumer<LoadStatus> troubles, Supplier<T> call) {
        Retries retries = new Retries(settings, System::nanoTime);
        while (true) {
            LoadStatus before = retries.status();
            try {
                return call.get();
            } catch (WarehouseException e) {
                retries.failed(e);
                if (!retries.status().equals(before)) {
                    troubles.accept(retries.status());
                }
                LockSupport.parkNanos(retries.nanosToWait());
                if (Thread.currentThread().isInterrupted()) {
                    throw e;
                }
            }
        }
    }

    public Claim claim() {
        return claim;
    }

    /** The last position that the warehouse has. */
    public long loadedPosition() {
        return loaded.position();
    }

    /** When the last position that the warehouse has was staged. */
    public long loadedMicros() {
        return loaded.stagedMicros();
    }

    public void add(String table, RowPack rows, Origins origins) {
        backlog.add(table, rows, origins);
        foldIfCrowded();
    }

    public void reject(Reject reject) {
        backlog.add(reject);
        foldIfCrowded();
    }

    /** Ends the open commit at this position, unless it starts there. */
    public void cut(long at, long stagedMicros) {
        if (at > open.from()) {
            backlog.endTransaction(at, stagedMicros);
            fold(backlog.takeWhole(0));
            held.add(new Cut(open, stagedMicros));
            open = draftFrom(at);
        }
    }

    /** Makes the commits that end at or before the position, and returns how many rows the database refused. */
    public long commitThrough(long released) {
        long refused = 0;
        for (Cut cut : held) {
            Draft draft = cut.draft();
            if (draft.to() > loaded.position() && draft.to() <= released) {
                refused += persist(settings, troubles, () -> draft.commit(System::nanoTime))
                        .refusedRows();
                loaded = new Standing(draft.to(), cut.stagedMicros());
            }
        }
        return refused;
    }

    /** Writes all that the warehouse may not have yet. */
    public void save(DataOutput out) throws IOException {
        Standing standing = loaded;
        while (!held.isEmpty() && held.getFirst().draft().to() <= standing.position()) {
            held.removeFirst().draft().close();
        }
        fold(backlog.takeUnfinished());
        out.writeByte(VERSION);
        int commits = 1 + held.size();
        out.writeInt(commits);
        saveBounds(standing.position(), standing.position(), standing.stagedMicros(), out);
        out.writeInt(NO_MORE_PARTS);
        for (Cut cut : held) {
            saveBounds(cut.draft().from(), cut.draft().to(), cut.stagedMicros(), out);
            saveParts(cut.draft(), out);
        }
        out.writeLong(open.from());
        saveParts(open, out);
        out.writeInt(commits);
    }

    /** Takes up what was saved, less the commits that the warehouse has. Call it before anything else. */
    public void restore(DataInput in) throws IOException {
        new ByteReader(new byte[] {in.readByte()}).readVersion(VERSION, "a checkpoint's parts");
        int commits = in.readInt();
        for (int left = commits; left > 0; left--) {
            long from = in.readLong();
            long to = in.readLong();
            long stagedMicros = in.readLong();
            if (to <= claim.position()) {
                requireFit(to < claim.position() || stagedMicros == claim.stagedMicros());
                restoreParts(in, (table, part) -> {});
            } else {
                requireFit(from == open.from());
                restoreParts(in, open::add);
                cut(to, stagedMicros);
            }
        }
        requireFit(in.readLong() == open.from());
        restoreParts(in, open::add);
        if (in.readInt() != commits) {
            throw new DamagedBytesException("a checkpoint does not hold the " + commits + " commits that it counts");
        }
    }

    @Override
    public void close() {
        held.forEach(cut -> cut.draft().close());
        open.close();
    }

    private Draft draftFrom(long from) {
        return new Draft(settings, target, claim.fence(), from, freeBytes);
    }

    private void foldIfCrowded() {
        if (!backlog.hasRoom()) {
            fold(backlog.takeUnfinished());
        }
    }

    private void fold(Batch batch) {
        for (NetChanges changes : open.extend(batch)) {
            open.add(changes.toPart(), requireNonNull(codecs.get(changes.table().name())));
        }
    }

    private void requireFit(boolean fits) {
        if (!fits) {
            throw new WarehouseException(
                    WarehouseException.Kind.FATAL,
                    "the warehouse has group " + settings.group().name() + " at position " + claim.position()
                            + ", which the checkpoint does not go on from: it was wiped or restored, or is another one;"
                            + " use the current warehouse, or start with no state and an empty warehouse");
        }
    }

    private static void saveBounds(long from, long to, long stagedMicros, DataOutput out) throws IOException {
        out.writeLong(from);
        out.writeLong(to);
        out.writeLong(stagedMicros);
    }

    private static void saveParts(Draft draft, DataOutput out) throws IOException {
        draft.forEachPart((table, part) -> {
            byte[] name = new ByteWriter().writeString(table).toByteArray();
            try {
                out.writeInt(name.length + part.length);
                out.write(name);
                out.write(part);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        out.writeInt(NO_MORE_PARTS);
    }

    private static void restoreParts(DataInput in, BiConsumer<String, byte[]> parts) throws IOException {
        for (int length = in.readInt(); length != NO_MORE_PARTS; length = in.readInt()) {
            if (length < 0 || length > LONGEST_PART_BYTES) {
                throw new DamagedBytesException("a checkpoint holds a part of " + length + " bytes");
            }
            byte[] bytes = new byte[length];
            in.readFully(bytes);
            ByteReader named = new ByteReader(bytes);
            parts.accept(named.readString(), Arrays.copyOfRange(bytes, named.position(), length));
        }
    }
}
