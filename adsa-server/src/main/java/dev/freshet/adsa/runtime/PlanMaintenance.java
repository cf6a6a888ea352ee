package dev.freshet.adsa.runtime;

import dev.freshet.adsa.change.PlanChangeOrder;
import dev.freshet.adsa.change.PlanChangePreparer;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.adsa.reconcile.ReconcileFindings;
import dev.freshet.adsa.reconcile.Reconciler;
import dev.freshet.adsa.state.CheckpointStore;
import dev.freshet.adsa.watch.StagingStatus;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Instruction;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.load.LoadIntake;
import dev.freshet.warehouse.load.LoadStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** What an operator does to a running plan: replays, reconciliations and changes of plan. One happens at a time. */
public final class PlanMaintenance {
    /** The log positions of a replay. */
    public record Positions(long first, long last) {}

    /** Longer than a halted group waits between its tries. */
    private static final Duration TROUBLE_BORNE = Duration.ofSeconds(15);

    private static final Duration GLANCE = Duration.ofMillis(100);

    private final Path folder;
    private final StagingLog log;
    private final GroupLoaders loaders;
    private final Dataflow flow;
    private final Checkpointer checkpointer;
    private final CheckpointStore checkpoints;

    /** Also keeps checkpoints from being taken, and the log from being trimmed. */
    private final Semaphore turn = new Semaphore(1, true);

    PlanMaintenance(
            Path folder,
            StagingLog log,
            GroupLoaders loaders,
            Dataflow flow,
            Checkpointer checkpointer,
            CheckpointStore checkpoints) {
        this.folder = folder;
        this.log = log;
        this.loaders = loaders;
        this.flow = flow;
        this.checkpointer = checkpointer;
        this.checkpoints = checkpoints;
    }

    /** Waits until all that is in the log is loaded, however long that takes. */
    public void awaitLoaded() throws InterruptedException {
        awaitLoaded(log.lastPosition(), "the rest waits in the log");
    }

    /** Logs a replay, and waits until its results are loaded. Once it is logged, not even a crash stops it. */
    public Positions replay(Instruction.Replay replay) throws InterruptedException {
        awaitLoaded(log.lastPosition(), "nothing was replayed");
        List<Instruction> entries = replay.spreadOver(flow.waitingRejects().values().stream()
                .mapToLong(Long::longValue)
                .sum());
        takeTurn();
        long last;
        try {
            last = log.append(entries);
        } finally {
            turn.release();
        }
        awaitLoaded(last, "the replay is logged, and will be loaded once that is mended");
        return new Positions(last - entries.size() + 1, last);
    }

    /**
     * Prepares the new plan and logs it. This runtime then does nothing more, and senders stay held back until another has
     * taken its place. After a failure it goes on under the old plan.
     */
    public void change(PlanChangeOrder order) throws InterruptedException {
        takeTurn();
        boolean prepared = false;
        try {
            new PlanChangePreparer(order, folder, log, checkpoints, () -> standStill("the plan is unchanged")).run();
            prepared = true;
        } finally {
            if (!prepared) {
                log.pause(false);
                turn.release();
            }
        }
        flow.close();
        log.append(List.of(new Instruction.NewPlan(order.id(), order.change().restarted())));
    }

    /** Compares sources and tables. A repair is loaded when this returns. */
    public ReconcileFindings reconcile(Reconciler.Order order) throws InterruptedException {
        String outcome = "run this again when that is mended";
        takeTurn();
        ReconcileFindings findings;
        try {
            findings = new Reconciler(order, folder, log, checkpoints, () -> standStill(outcome), this::mend).run();
        } finally {
            log.pause(false);
            turn.release();
        }
        awaitLoaded(log.settledPosition(), outcome);
        return findings;
    }

    /** Runs the work unless a change of plan is under way. */
    void unlessBusy(BackgroundThread.Work work) throws InterruptedException {
        if (turn.tryAcquire(0, TimeUnit.SECONDS)) {
            try {
                work.run();
            } finally {
                turn.release();
            }
        }
    }

    /** Holds senders back, and brings state and warehouse to the log's end. Returns that position. */
    private long standStill(String outcome) throws InterruptedException {
        if (log.lastPosition() == 0) {
            // A group that has never committed would take the rows of a filled table for somebody else's.
            log.appendTick();
        }
        // A backlog is loaded first, while senders can still go on.
        awaitLoaded(log.settledPosition(), outcome);
        long position = log.pause(true);
        awaitLoaded(position, outcome);
        checkpointer.checkpoint();
        return position;
    }

    /** At a standstill, gives a table rows that are committed with the next position. */
    private void mend(TableSpec table, RowPack rows) {
        LoadIntake group = loaders.intake(table.group());
        while (!group.hasRoom()) {
            if (Thread.currentThread().isInterrupted()
                    || loaders.of(table.group()).status().state() != LoadStatus.State.RUNNING) {
                throw new FreshetException(
                        Fault.ENVIRONMENT, "group " + table.group() + " has stopped loading; run this again");
            }
            LockSupport.parkNanos(GLANCE.toNanos());
        }
        group.add(table.name(), rows);
    }

    private void takeTurn() throws InterruptedException {
        if (!turn.tryAcquire(TROUBLE_BORNE.toSeconds(), TimeUnit.SECONDS)) {
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    "the service is busy with a checkpoint or a change of plan; try again when that has ended");
        }
    }

    private void awaitLoaded(long position, String outcome) throws InterruptedException {
        long soundAtNanos = System.nanoTime();
        while (!loaders.awaitLoaded(position, GLANCE)) {
            flow.requireRunning();
            Optional<StagingStatus.Group> troubled = loaders.status().stream()
                    .filter(group -> group.status().state() != LoadStatus.State.RUNNING)
                    .findFirst();
            if (troubled.isEmpty()) {
                soundAtNanos = System.nanoTime();
            } else if (troubled.get().status().state() == LoadStatus.State.FAILED
                    || System.nanoTime() - soundAtNanos > TROUBLE_BORNE.toNanos()) {
                throw new FreshetException(
                        Fault.ENVIRONMENT,
                        "group " + troubled.get().name() + " is not loading: "
                                + troubled.get().status().error() + "; " + outcome);
            } else {
                Thread.sleep(GLANCE.toMillis());
            }
        }
    }
}
