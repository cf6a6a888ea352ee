package dev.freshet.adsa.runtime;

import dev.freshet.adsa.log.EntryReader;
import dev.freshet.adsa.log.LogAppender;
import dev.freshet.adsa.log.LogFeedback;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowHooks;
import dev.freshet.engine.flow.FlowInlet;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.StateStore;
import dev.freshet.records.FreshetException;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.load.GroupLoad;
import dev.freshet.warehouse.load.LoadListener;
import dev.freshet.warehouse.load.LoadSettings;
import dev.freshet.warehouse.load.LoadedCommit;
import dev.freshet.warehouse.protocol.LoadTarget;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** The product's {@link PlanAssembly}, with a method in place of each of the threads that {@link PlanRuntime} gives it. */
public final class SteppedStagingArea implements AutoCloseable {
    private final Map<String, GroupLoad> loads = new LinkedHashMap<>();
    private final CheckpointShelf shelf;
    private final LoadProgress progress;
    private final Duration checkpointInterval;
    private final LogAppender appender;
    private final LongSupplier nanoClock;
    private final Dataflow flow;
    private final Checkpointer checkpointer;
    private boolean intakePaused;

    /** Claims the groups and recovers, as a start does. Whatever stops a part for good is thrown by its step. */
    public SteppedStagingArea(
            Plan plan,
            List<LoadSettings> groups,
            LogAppender stager,
            LogFeedback log,
            CheckpointShelf shelf,
            LoadTarget services,
            LongSupplier nanoClock) {
        this.shelf = shelf;
        this.progress = new LoadProgress(log);
        this.checkpointInterval = plan.pipeline().log().checkpointEvery();
        Map<String, Claim> claims = new LinkedHashMap<>();
        for (LoadSettings settings : groups) {
            String group = settings.group().name();
            LoadSettings claimant = settings.withLogEnd(log.lastPosition());
            claims.put(group, services.claim(claimant.claimRequest()));
            loads.put(group, new GroupLoad(services, settings, claims.get(group), new Listener(group), nanoClock));
            progress.follow(group, loads.get(group));
        }
        this.appender = stager;
        this.nanoClock = nanoClock;
        PlanAssembly assembly = new PlanAssembly(plan, recovery(stager), claims, log, progress, new SteppedShell());
        this.flow = assembly.flow();
        this.checkpointer = assembly.checkpointer();
    }

    public void logGrew() {
        flow.wake();
    }

    public boolean runTurn() {
        return flow.runTurn();
    }

    public void prepare(String group) {
        loads.get(group).prepare();
    }

    public void commit(String group) {
        loads.get(group).commit();
    }

    public void keepHouse() throws InterruptedException {
        try {
            checkpointer.doDueWork(checkpointInterval);
        } catch (StillMoving e) {
            return;
        }
        if (intakePaused) {
            intakePaused = false;
            flow.wake();
        }
    }

    @Override
    public void close() {
        loads.values().forEach(GroupLoad::close);
    }

    private static RecoveryCheck recovery(LogAppender stager) {
        return new RecoveryCheck(stager.firstPosition(), stager.lastPosition(), position -> {
            try (EntryReader reader = stager.readAfter(position - 1)) {
                return reader.poll().stagedMicros();
            }
        });
    }

    /** Stands for the housekeeper's wait: it gives up here, and comes back to the same place at its next step. */
    private static final class StillMoving extends InterruptedException {}

    private final class SteppedShell implements PlanAssembly.Shell {
        @Override
        public NavigableSet<Long> checkpoints() {
            return shelf.positions();
        }

        @Override
        public StateStore restore(long position) {
            return shelf.restore(position);
        }

        @Override
        public FlowInlet entriesAfter(long position) {
            EntryReader entries = appender.readAfter(position);
            return () -> intakePaused ? null : entries.poll();
        }

        @Override
        public GroupLoad loader(String group) {
            return loads.get(group);
        }

        @Override
        public FlowHooks hooks() {
            return FlowHooks.USUAL.withClock(nanoClock);
        }

        @Override
        public void whileAtRest(Dataflow flow, LongConsumer action) throws InterruptedException {
            intakePaused = true;
            if (flow.runTurn() || !loads.values().stream().allMatch(GroupLoad::hasRoom)) {
                throw new StillMoving();
            }
            flow.whileAtRest(action);
        }

        @Override
        public void save(long position) {
            shelf.save(position);
        }

        @Override
        public void removeBefore(long position) {
            shelf.removeBefore(position);
        }
    }

    private final class Listener implements LoadListener {
        private final String group;

        Listener(String group) {
            this.group = group;
        }

        @Override
        public void loaded(LoadedCommit commit) {
            progress.loaded(group, commit);
        }

        @Override
        public void roomAgain() {
            flow.wake();
        }

        @Override
        public void failed(FreshetException cause) {
            throw cause;
        }
    }
}
