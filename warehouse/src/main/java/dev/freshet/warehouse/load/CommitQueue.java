package dev.freshet.warehouse.load;

import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.part.PartBuffer;
import dev.freshet.warehouse.part.PartCodec;
import dev.freshet.warehouse.protocol.LoadTarget;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The commits of one group that the warehouse does not have yet: those that are cut, in order, and the open one behind
 * them. Each starts where the one before it ends, and all share one allowance of memory.
 */
final class CommitQueue implements AutoCloseable {
    private final LoadSettings settings;
    private final LoadTarget target;
    private final Map<String, PartCodec> codecs;
    private final Semaphore freeBytes;
    private final Deque<PendingCommit> cut = new ArrayDeque<>();
    private Claim loaded;
    private PendingCommit open;

    CommitQueue(LoadSettings settings, LoadTarget target, Claim claim) {
        this.settings = settings;
        this.target = target;
        this.codecs = PartCodec.byTable(settings.tables());
        this.freeBytes = new Semaphore(settings.partBytes());
        this.loaded = claim;
        this.open = startAt(claim.position());
    }

    boolean hasTable(String table) {
        return codecs.containsKey(table);
    }

    /** Where the group stands in the warehouse. */
    synchronized Claim loaded() {
        return loaded;
    }

    /** The commit that new rows join. */
    synchronized PendingCommit open() {
        return open;
    }

    /** Ends the open commit with its last whole source transaction, and opens the next. */
    synchronized void cutOpen() {
        cut.add(open);
        open = startAt(open.to());
    }

    synchronized int cutCount() {
        return cut.size();
    }

    synchronized List<PendingCommit> allCut() {
        return List.copyOf(cut);
    }

    synchronized @Nullable PendingCommit firstCut() {
        return cut.peekFirst();
    }

    /** Records that the warehouse has made a commit. Its parts stay readable until {@link #dropLoaded}. */
    synchronized void markLoaded(LoadedCommit commit) {
        loaded = new Claim(loaded.fence(), commit.position(), commit.stagedMicros());
    }

    /** Frees the commits that the warehouse has made, and returns where they have left the group. */
    synchronized Claim dropLoaded() {
        while (!cut.isEmpty() && cut.getFirst().to() <= loaded.position()) {
            cut.removeFirst().close();
        }
        return loaded;
    }

    @Override
    public synchronized void close() {
        cut.forEach(PendingCommit::close);
        open.close();
    }

    private PendingCommit startAt(long from) {
        return new PendingCommit(
                settings, target, codecs, loaded.fence(), from, new PartBuffer(settings.scratch(), freeBytes));
    }
}
