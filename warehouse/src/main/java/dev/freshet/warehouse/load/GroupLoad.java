package dev.freshet.warehouse.load;

import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.part.NetChanges;
import dev.freshet.warehouse.protocol.LoadTarget;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The loading of one commit group, with no threads of its own. It has two lanes: {@link #prepare} folds and stages the
 * next commit while {@link #commit} runs the one before. {@link GroupLoader} gives each a thread; a simulation may step
 * both from one, in any order.
 *
 * <p>A step returns zero if it did something, else the nanoseconds until it may have something to do. A step of the
 * other lane, or a call to the intake, can make that sooner.
 */
public final class GroupLoad implements LoadIntake, AutoCloseable {
    /** What a step returns when time alone will bring it no work. */
    public static final long UNTIL_WOKEN = Long.MAX_VALUE;

    /** One that runs, and one that is staged behind it. */
    private static final int MAX_COMMITS_UNDER_WAY = 2;

    private final LoadSettings settings;

    private final CommitTurns turns;
    private final LoadListener listener;
    private final LongSupplier nanoClock;
    private final CommitQueue commits;
    private final RetryBackoff prepareRetries;
    private final RetryBackoff commitRetries;

    // The lanes and the intake share these, under this object's lock.
    private final LoadBacklog backlog;
    private final CommitCutter cutter;

    private long completePosition;

    private @Nullable LoadStatus stopped;

    // The preparing lane has these to itself.
    private final Deque<NetChanges> folded = new ArrayDeque<>();
    private boolean openIsCut;

    /** For a group that shares its connection with nothing. */
    public GroupLoad(
            LoadTarget target, LoadSettings settings, Claim claim, LoadListener listener, LongSupplier nanoClock) {
        this(target, CommitTurns.ALWAYS, settings, claim, listener, nanoClock);
    }

    GroupLoad(
            LoadTarget target,
            CommitTurns turns,
            LoadSettings settings,
            Claim claim,
            LoadListener listener,
            LongSupplier nanoClock) {
        this.turns = turns;
        this.settings = settings;

        this.listener = listener;
        this.nanoClock = nanoClock;
        this.commits = new CommitQueue(settings, target, claim);
        this.prepareRetries = new RetryBackoff(settings, nanoClock);
        this.commitRetries = new RetryBackoff(settings, nanoClock);
        this.backlog = new LoadBacklog(settings.backlogBytes());
        this.cutter = new CommitCutter(settings.group(), backlog, turns, nanoClock.getAsLong());
        this.completePosition = claim.position();
    }

    @Override
    public long position() {
        return commits.loaded().position();
    }

    @Override
    public synchronized boolean hasRoom() {
        return stopped == null && backlog.hasRoom();
    }

    @Override
    public synchronized void add(String table, RowPack pack, Origins origins) {
        if (!commits.hasTable(table)) {
            throw new IllegalArgumentException(
                    "table " + table + " is not in group " + settings.group().name());
        } else if (!pack.isEmpty()) {
            backlog.add(table, pack, origins);
        }
    }

    @Override
    public synchronized void reject(Reject reject) {
        backlog.add(reject);
    }

    @Override
    public synchronized void complete(long position, long stagedMicros, boolean endsTransaction) {
        if (position <= completePosition) {
            throw new IllegalArgumentException("position " + position + " is not past " + completePosition);
        }
        completePosition = position;
        if (endsTransaction) {
            backlog.endTransaction(position, stagedMicros);
        }
    }

    @Override
    public synchronized void flushThrough(long position) {
        cutter.flushThrough(position);
    }

    public synchronized LoadStatus status() {
        return stopped != null ? stopped : commitRetries.status().orWorse(prepareRetries.status());
    }

    /** Folds the next batch, or stages one of its parts, or passes a finished commit to the other lane. */
    public long prepare() {
        return step(prepareRetries, () -> {
            if (!folded.isEmpty()) {
                Part part = folded.getFirst().toPart();
                addToOpen(part);
                folded.removeFirst();
            } else if (openIsCut) {
                commits.cutOpen();
                openIsCut = false;
            } else {
                return takeBatch();
            }
            return 0;
        });
    }

    /** Tries the next commit once. */
    public long commit() {
        return step(commitRetries, () -> {
            PendingCommit next = commits.firstCut();
            if (next == null || !turns.take(next.size(), next.oldestStagedMicros())) {
                return UNTIL_WOKEN;
            }
            LoadedCommit loaded = commitInTurn(next);
            if (finish(loaded)) {
                listener.loaded(loaded);
            }
            return 0;
        });
    }

    /** Drops whatever is not yet committed. The log still has it. */
    @Override
    public void close() {
        stop("the loader is closed");
    }

    /** Stops for good and says why, unless it has stopped already. */
    void fail(FreshetException cause) {
        if (stop(cause.getMessage())) {
            listener.failed(cause);
        }
    }

    boolean hasCommitReady() {
        return commits.cutCount() > 0;
    }

    synchronized boolean isStopped() {
        return stopped != null;
    }

    private long step(RetryBackoff retries, LongSupplier action) {
        long waitNanos = isStopped() ? UNTIL_WOKEN : retries.nanosToWait();
        if (waitNanos > 0) {
            return waitNanos;
        }
        LoadStatus before = retries.status();
        try {
            waitNanos = attempt(retries, action);
        } catch (FreshetException fatal) {
            fail(fatal);
        }
        if (!retries.status().equals(before) && !isStopped()) {
            listener.statusChanged(status());
        }
        return waitNanos;
    }

    private static long attempt(RetryBackoff retries, LongSupplier action) {
        try {
            long waitNanos = action.getAsLong();
            retries.succeeded();
            return waitNanos;
        } catch (WarehouseException e) {
            retries.failed(e);
            return 0;
        }
    }

    private void addToOpen(Part part) {
        try {
            commits.open().add(part);
        } catch (WarehouseException e) {
            // With no commit ready, any turn that the group has was taken for the open one.
            if (!hasCommitReady()) {
                turns.giveUp();
            }
            throw e;
        }
    }

    private LoadedCommit commitInTurn(PendingCommit next) {
        try {
            LoadedCommit loaded = next.commit(nanoClock);
            turns.committed(loaded, next.tables());
            return loaded;
        } catch (WarehouseException e) {
            turns.giveUp();
            throw e;
        }
    }

    private long takeBatch() {
        CommitCutter.Decision decision;
        boolean madeRoom;
        synchronized (this) {
            if (commits.cutCount() >= MAX_COMMITS_UNDER_WAY) {
                return UNTIL_WOKEN;
            }
            boolean hadRoom = backlog.hasRoom();
            decision = cutter.decide(commits.open(), hasCommitReady(), nanoClock.getAsLong());
            madeRoom = !hadRoom && backlog.hasRoom();
        }
        if (madeRoom) {
            listener.roomAgain();
        }
        if (decision instanceof CommitCutter.Take take) {
            folded.addAll(commits.open().extend(take.batch()));
            openIsCut = take.endsCommit();
            return 0;
        }
        return ((CommitCutter.Wait) decision).nanos();
    }

    /** Returns whether anybody still listens. */
    private synchronized boolean finish(LoadedCommit commit) {
        commits.markLoaded(commit);
        commits.dropLoaded();
        cutter.committed(nanoClock.getAsLong());
        return stopped == null;
    }

    private synchronized boolean stop(String reason) {
        if (stopped != null) {
            return false;
        }
        stopped = new LoadStatus(LoadStatus.State.FAILED, reason);
        turns.giveUp();
        commits.close();
        return true;
    }
}
