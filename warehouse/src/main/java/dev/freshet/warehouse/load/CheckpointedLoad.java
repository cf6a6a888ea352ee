package dev.freshet.warehouse.load;

import dev.freshet.records.Messages;
import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.part.NetChanges;
import dev.freshet.warehouse.part.PendingPart;
import dev.freshet.warehouse.protocol.LoadTarget;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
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
public final class CheckpointedLoad implements AutoCloseable {
    private static final int VERSION = 1;
    private static final int LONGEST_PART_BYTES = 64 << 20;
    private static final int NO_MORE_PARTS = 0;

    private final LoadSettings settings;
    private final Consumer<LoadStatus> troubles;
    private final Claim claim;

    private final LoadBacklog backlog;
    private final CommitQueue commits;

    /** Claims the group, waiting out outages as the settings say. */
    public CheckpointedLoad(LoadTarget target, LoadSettings settings, Consumer<LoadStatus> troubles) {

        this.settings = settings;
        this.troubles = troubles;

        this.backlog = new LoadBacklog(settings.backlogBytes());
        this.claim = persist(() -> target.claim(settings.claimRequest()));
        this.commits = new CommitQueue(settings, target, claim);
    }

    public Claim claim() {
        return claim;
    }

    /** The last position that the warehouse has. */
    public long loadedPosition() {
        return commits.loaded().position();
    }

    /** When the last position that the warehouse has was staged. */
    public long loadedMicros() {
        return commits.loaded().stagedMicros();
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
        if (at > commits.open().from()) {
            backlog.endTransaction(at, stagedMicros);
            fold(backlog.takeWhole(0));
            commits.cutOpen();
        }
    }

    /** Makes the commits that end at or before the position, and returns how many rows the database refused. */
    public long commitThrough(long released) {
        long refused = 0;
        for (PendingCommit commit : commits.allCut()) {
            if (commit.to() > loadedPosition() && commit.to() <= released) {
                LoadedCommit loaded = persist(() -> commit.commit(System::nanoTime));
                // Only the saving thread frees the commit, since it may be reading its parts just now.
                commits.markLoaded(loaded);
                refused += loaded.refusedRows();
            }
        }
        return refused;
    }

    /** Writes all that the warehouse may not have yet. */
    public void save(DataOutput out) throws IOException {
        Claim standing = commits.dropLoaded();
        List<PendingCommit> held = commits.allCut();
        fold(backlog.takeUnfinished());
        out.writeByte(VERSION);
        int count = 1 + held.size();
        out.writeInt(count);
        saveBounds(standing.position(), standing.position(), standing.stagedMicros(), out);
        out.writeInt(NO_MORE_PARTS);
        for (PendingCommit commit : held) {
            saveBounds(commit.from(), commit.to(), commit.stagedMicros(), out);
            saveParts(commit, out);
        }
        out.writeLong(commits.open().from());
        saveParts(commits.open(), out);
        out.writeInt(count);
    }

    /** Takes up what was saved, less the commits that the warehouse has. Call it before anything else. */
    public void restore(DataInput in) throws IOException {
        new ByteReader(new byte[] {in.readByte()}).readVersion(VERSION, "a checkpoint's parts");
        int count = in.readInt();
        for (int left = count; left > 0; left--) {
            long from = in.readLong();
            long to = in.readLong();
            long stagedMicros = in.readLong();
            if (to <= claim.position()) {
                requireFit(to < claim.position() || stagedMicros == claim.stagedMicros());
                restoreParts(in, (table, part) -> {});
            } else {
                requireFit(from == commits.open().from());
                restoreParts(in, commits.open()::add);
                cut(to, stagedMicros);
            }
        }
        requireFit(in.readLong() == commits.open().from());
        restoreParts(in, commits.open()::add);
        if (in.readInt() != count) {
            throw new DamagedBytesException("a checkpoint does not hold the " + count + " commits that it counts");
        }
    }

    @Override
    public void close() {
        commits.close();
    }

    private <T> T persist(Supplier<T> call) {
        return RetryBackoff.persist(settings, System::nanoTime, troubles, call);
    }

    private void foldIfCrowded() {
        if (!backlog.hasRoom()) {
            fold(backlog.takeUnfinished());
        }
    }

    private void fold(ChangeBatch batch) {
        PendingCommit open = commits.open();
        for (NetChanges changes : open.extend(batch)) {
            // Every part goes into a checkpoint, so it is encoded at once, and only once.
            open.addEncoded(changes.toPart());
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

    private static void saveParts(PendingCommit commit, DataOutput out) throws IOException {
        for (PendingPart part : commit.parts()) {
            byte[] name = new ByteWriter().writeString(part.table()).toByteArray();
            byte[] encoded = part.encoded();
            out.writeInt(name.length + encoded.length);
            out.write(name);
            out.write(encoded);
        }
        out.writeInt(NO_MORE_PARTS);
    }

    private void restoreParts(DataInput in, BiConsumer<String, byte[]> parts) throws IOException {
        for (int length = in.readInt(); length != NO_MORE_PARTS; length = in.readInt()) {
            if (length < 0 || length > LONGEST_PART_BYTES) {
                throw new DamagedBytesException("a checkpoint holds a part of " + length + " bytes");
            }
            byte[] bytes = new byte[length];
            in.readFully(bytes);
            ByteReader named = new ByteReader(bytes);
            String table = named.readString();
            if (!commits.hasTable(table)) {
                throw new DamagedBytesException(
                        "a checkpoint holds a part of an unknown table, " + Messages.quote(table));
            }
            parts.accept(table, Arrays.copyOfRange(bytes, named.position(), length));
        }
    }
}
