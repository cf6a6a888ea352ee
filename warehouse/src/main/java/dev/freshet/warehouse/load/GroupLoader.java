package dev.freshet.warehouse.load;

import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Heap;
import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.protocol.LoadTarget;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads one commit group: a {@link GroupLoad} with a thread for each of its lanes. */
public final class GroupLoader implements LoadIntake, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GroupLoader.class);
    /** A call in flight cannot be interrupted. Leaving it behind is safe: it commits wholly or not at all. */
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(2);

    private final GroupLoad load;
    private final Claim claim;
    private final BackgroundThread preparer;
    private final BackgroundThread committer;

    private GroupLoader(GroupLoad load, Claim claim, String group) {
        this.claim = claim;
        this.load = load;
        this.preparer = BackgroundThread.of("prepare-" + group, () -> run(load::prepare));
        this.committer = BackgroundThread.of("commit-" + group, () -> run(load::commit));
    }

    /**
     * Claims the group and starts loading it. It waits out outages and halts as the settings say, telling the listener
     * of them, until the thread is interrupted.
     *
     * @param nanoClock as {@link System#nanoTime}
     * @throws FreshetException if the claim fails for good
     */
    public static GroupLoader open(
            LoadTarget target, LoadSettings settings, LoadListener listener, LongSupplier nanoClock) {
        return open(target, CommitTurns.ALWAYS, settings, listener, nanoClock);
    }

    /** The same, for a group that commits only in its turns. */
    public static GroupLoader open(
            LoadTarget target,
            CommitTurns turns,
            LoadSettings settings,
            LoadListener listener,
            LongSupplier nanoClock) {
        Claim claim = RetryBackoff.persist(
                settings, nanoClock, listener::statusChanged, () -> target.claim(settings.claimRequest()));
        GroupLoader loader = new GroupLoader(
                new GroupLoad(target, turns, settings, claim, listener, nanoClock),
                claim,
                settings.group().name());
        turns.onTurn(loader::wakeLanes);
        loader.preparer.start();
        loader.committer.start();
        return loader;
    }

    /** Where the group stood when this loader took it over. */
    public Claim claim() {
        return claim;
    }

    @Override
    public long position() {
        return load.position();
    }

    @Override
    public boolean hasRoom() {
        return load.hasRoom();
    }

    @Override
    public void add(String table, RowPack pack, Origins origins) {
        load.add(table, pack, origins);
        wakeIfCrowded();
    }

    @Override
    public void reject(Reject reject) {
        load.reject(reject);
        wakeIfCrowded();
    }

    @Override
    public void complete(long position, long stagedMicros, boolean endsTransaction) {
        load.complete(position, stagedMicros, endsTransaction);
        preparer.unpark();
    }

    @Override
    public void flushThrough(long position) {
        load.flushThrough(position);
        preparer.unpark();
    }

    public LoadStatus status() {
        return load.status();
    }

    /** Stops without draining. To drain, first {@link #flushThrough} a position and wait until it is loaded. */
    @Override
    public void close() {
        load.close();
        for (BackgroundThread lane : List.of(preparer, committer)) {
            lane.unpark();
            lane.join(CLOSE_WAIT);
        }
    }

    /** A lane that has just been given a turn by its own asking needs no waking, and nor does the other. */
    private void wakeLanes() {
        if (!preparer.isCurrent() && !committer.isCurrent()) {
            preparer.unpark();
            committer.unpark();
        }
    }

    private void wakeIfCrowded() {
        if (!load.hasRoom()) {
            preparer.unpark();
        }
    }

    private void run(LongSupplier step) {
        BackgroundThread otherLane = preparer.isCurrent() ? committer : preparer;
        try {
            while (!load.isStopped()) {
                long waitNanos = step.getAsLong();
                if (waitNanos > 0 && !load.isStopped()) {
                    LockSupport.parkNanos(waitNanos);
                } else if (otherLane.equals(preparer) || load.hasCommitReady()) {
                    otherLane.unpark();
                }
            }
        } catch (RuntimeException | Error e) {
            Heap.escalateIfRanOut(e);
            LOG.error("a loader has stopped", e);
            load.fail(new FreshetException(Fault.ENVIRONMENT, "the loader has stopped on an unexpected " + e, e));
        } finally {
            otherLane.unpark();
        }
    }
}
