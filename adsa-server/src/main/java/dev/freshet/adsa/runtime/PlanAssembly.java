package dev.freshet.adsa.runtime;

import dev.freshet.adsa.log.LogFeedback;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.FlowHooks;
import dev.freshet.engine.flow.FlowInlet;
import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.StateStore;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.load.LoadIntake;
import java.util.Map;
import java.util.NavigableSet;
import java.util.function.LongConsumer;

/**
 * Puts a plan together behind the log: it decides where to start, restores that state, and wires the flow to the loaders
 * and the checkpoints. It starts no thread, so that the simulation drives this same assembly a step at a time.
 */
final class PlanAssembly {
    /** The parts that have threads or disks. {@link PlanRuntime} gives the real ones, and the simulation its own. */
    interface Shell {
        NavigableSet<Long> checkpoints();

        /**
         * Log, checkpoints and warehouse fit together. Nothing has been restored or loaded yet.
         *
         * @param furthestKept the last position whose results are in any checkpoint or group
         */
        default void recovered(long furthestKept) {}

        StateStore restore(long position);

        /** Saves the store that was restored. */
        void save(long position);

        void removeBefore(long position);

        FlowInlet entriesAfter(long position);

        LoadIntake loader(String group);

        /** Puts whatever only looks on, or goes first, in front of a group's outlet. */
        default FlowOutlet wrap(String group, long start, FlowOutlet outlet) {
            return outlet;
        }

        FlowHooks hooks();

        /** Runs the action once all state stands at one position, which it is given. */
        default void whileAtRest(Dataflow flow, LongConsumer action) throws InterruptedException {
            flow.whileAtRest(action);
        }
    }

    private final Dataflow flow;
    private final Checkpointer checkpointer;

    /** @param claims where each group stood when its loader took it over */
    PlanAssembly(
            Plan plan,
            RecoveryCheck recovery,
            Map<String, Claim> claims,
            LogFeedback log,
            LoadProgress progress,
            Shell shell) {
        long start = recovery.startPosition(shell.checkpoints(), claims);
        shell.recovered(RecoveryCheck.furthestKept(shell.checkpoints(), claims));
        StateStore store = shell.restore(start);
        log.loadedThrough(progress.position());
        FlowHooks hooks = shell.hooks();
        flow = new Dataflow(
                plan,
                plan.pipeline().engine(),
                store,
                start,
                shell.entriesAfter(start),
                group -> shell.wrap(group, start, new GroupOutlet(shell.loader(group), start, log::rejected)),
                hooks);
        checkpointer = new Checkpointer(flow, shell, log, progress, start, hooks.nanoClock());
    }

    Dataflow flow() {
        return flow;
    }

    Checkpointer checkpointer() {
        return checkpointer;
    }
}
