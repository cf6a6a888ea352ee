package dev.freshet.warehouse.load;

import static java.util.Objects.requireNonNull;

import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.Rejects;
import dev.freshet.warehouse.WarehouseException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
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
public final class GroupLoad implements Intake, AutoCloseable {
    /** What a step returns when time alone will bring it no work. */
    public static final long UNTIL_WOKEN = Long.MAX_VALUE;

    /** One that runs, and one that is staged behind it. */
    private static final int MAX_COMMITS_UNDER_WAY = 2;

    private final LoadSettings settings;
    private final LoadTarget target;
    private final Turns turns;
    private final LoadListener listener;
    private final LongSupplier nanoClock;
    private final long fence;
    private final Semaphore freePartBytes;
    private final Map<String, PartCodec> codecs = new HashMap<>();
    private final Retries prepareRetries;
    private final Retries commitRetries;

    // The lanes and the intake share these, under this object's lock.
    private final Backlog backlog;
    private final Pacer pacer;
    private final Deque<Draft> ready = new ArrayDeque<>();
    private Draft draft;
    private long completePosition;
    private long loadedPosition;
    private @Nullable LoadStatus stopped;

    // The preparing lane has these to itself.
    private final Deque<NetChanges> unencoded = new ArrayDeque<>();
    private boolean draftIsCut;

    /** For a group that shares its connection with nothing. */
    public GroupLoad(
            LoadTarget target, LoadSettings settings, Claim claim, LoadListener listener, LongSupplier nanoClock) {
        this(target, Turns.ALWAYS, settings, claim, listener, nanoClock);
    }

    GroupLoad(
            LoadTarget target,
            Turns turns,
            LoadSettings settings,
            Claim claim,
            LoadListener listener,
            LongSupplier nanoClock) {
        this.turns = turns;
        this.settings = settings;
        this.target = target;
        this.listener = listener;
        this.nanoClock = nanoClock;
        this.fence = claim.fence();
        this.freePartBytes = new Semaphore(settings.partBytes());
        this.prepareRetries = new Retries(settings, nanoClock);
        this.commitRetries = new Retries(settings, nanoClock);
        this.backlog = new Backlog(settings.backlogBytes());
        this.pacer = new Pacer(settings.group(), backlog, turns, nanoClock.getAsLong());
        this.draft = new Draft(settings, target, fence, claim.position(), freePartBytes);
        this.completePosition = claim.position();
        this.loadedPosition = claim.position();
        settings.tables().forEach(table -> codecs.put(table.name(), new PartCodec(table)));
        codecs.put(Rejects.TABLE.name(), new PartCodec(Rejects.TABLE));
    }

    @Override
    public synchronized long position() {
        return loadedPosition;
    }

    @Override
    public synchronized boolean hasRoom() {
        return stopped == null && backlog.hasRoom();
    }

    @Override
    public synchronized void add(String table, RowPack pack, Origins origins) {
        if (!codecs.containsKey(table)) {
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
        pacer.flushThrough(position);
    }

    public synchronized LoadStatus status() {
        return stopped != null ? stopped : commitRetries.status().orWorse(prepareRetries.status());
    }

    /** Folds the next batch, or stages one of its parts, or passes a finished commit to the other lane. */
    public long prepare() {
        return step(prepareRetries, () -> {
            if (!unencoded.isEmpty()) {
                Part part = unencoded.getFirst().toPart();
                addToDraft(part);
                unencoded.removeFirst();
            } else if (draftIsCut) {
                passOnDraft();
            } else {
                return takeBatch();
            }
            return 0;
        });
    }

    /** Tries the next commit once. */
    public long commit() {
        return step(commitRetries, () -> {
            Draft next = nextReady();
            if (next == null || !turns.take(next.size(), next.oldestStagedMicros())) {
                return UNTIL_WOKEN;
            }
            Loaded loaded = commitInTurn(next);
            if (finish(next)) {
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

    synchronized boolean hasCommitReady() {
        return !ready.isEmpty();
    }

    synchronized boolean isStopped() {
        return stopped != null;
    }

    private long step(Retries retries, LongSupplier action) {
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

    private static long attempt(Retries retries, LongSupplier action) {
        try {
            long waitNanos = action.getAsLong();
            retries.succeeded();
            return waitNanos;
        } catch (WarehouseException e) {
            retries.failed(e);
            return 0;
        }
    }

    private void addToDraft(Part part) {
        try {
            draft.add(part, requireNonNull(codecs.get(part.table())));
        } catch (WarehouseException e) {
            // With no commit ready, any turn that the group has was taken for this draft.
            if (nextReady() == null) {
                turns.giveUp();
            }
            throw e;
        }
    }

    private Loaded commitInTurn(Draft next) {
        try {
            Loaded loaded = next.commit(nanoClock);
            turns.committed(loaded, next.tables());
            return loaded;
        } catch (WarehouseException e) {
            turns.giveUp();
            throw e;
        }
    }

    private long takeBatch() {
        Pacer.Decision decision;
        boolean madeRoom;
        synchronized (this) {
            if (ready.size() >= MAX_COMMITS_UNDER_WAY) {
                return UNTIL_WOKEN;
            }
            boolean hadRoom = backlog.hasRoom();
            decision = pacer.decide(draft, !ready.isEmpty(), nanoClock.getAsLong());
            madeRoom = !hadRoom && backlog.hasRoom();
        }
        if (madeRoom) {
            listener.roomAgain();
        }
        if (decision instanceof Pacer.Take take) {
            unencoded.addAll(draft.extend(take.batch()));
            draftIsCut = take.endsCommit();
            return 0;
        }
        return ((Pacer.Wait) decision).nanos();
    }

    private synchronized void passOnDraft() {
        ready.add(draft);
        draft = new Draft(settings, target, fence, draft.to(), freePartBytes);
        draftIsCut = false;
    }

    private synchronized @Nullable Draft nextReady() {
        return ready.peekFirst();
    }

    /** Returns whether anybody still listens. */
    private boolean finish(Draft committed) {
        committed.close();
        synchronized (this) {
            ready.remove(committed);
            loadedPosition = committed.to();
            pacer.committed(nanoClock.getAsLong());
            return stopped == null;
        }
    }

    private synchronized boolean stop(String reason) {
        if (stopped != null) {
            return false;
        }
        stopped = new LoadStatus(LoadStatus.State.FAILED, reason);
        turns.giveUp();
        ready.forEach(Draft::close);
        draft.close();
        return true;
    }
}
