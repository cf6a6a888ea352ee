package dev.freshet.engine.flow;

import dev.freshet.pipeline.sections.EngineSettings;
import java.util.BitSet;

/**
 * Picks who runs next. It changes time and memory, never a result. The three are those of chapter 4 of Karagiannis's
 * thesis, which docs/internals/scheduling.md credits.
 *
 * <p>A policy hears of each change to a task, so that a pick need not look at every task. Of equal scores the task
 * furthest downstream wins, which finishes old positions before new ones begin.
 */
sealed interface SchedulingPolicy {
    static SchedulingPolicy of(EngineSettings.Policy name, int taskCount) {
        return switch (name) {
            case ROUND_ROBIN -> new RoundRobin();
            case MINIMUM_COST -> new MinimumCost(taskCount);
            case MINIMUM_MEMORY -> new MinimumMemory(taskCount);
        };
    }

    /** Takes note of whether the task may run, and of its counters as they are now. */
    void update(FlowTask task, boolean ready);

    /** The {@link FlowTask#order} of a task that is ready. There must be one. */
    int pick();

    /** Whether a turn ends with its time slot, rather than only when the task runs out of input. */
    default boolean usesTimeSlot() {
        return false;
    }

    /** Everyone in turn. */
    final class RoundRobin implements SchedulingPolicy {
        private final BitSet candidates = new BitSet();
        private int last = -1;

        @Override
        public void update(FlowTask task, boolean ready) {
            candidates.set(task.order, ready);
        }

        @Override
        public int pick() {
            int next = candidates.nextSetBit(last + 1);
            last = next >= 0 ? next : candidates.nextSetBit(0);
            return last;
        }
    }

    /** The task with the most rows waiting, until it has none: the fewest switches. */
    final class MinimumCost implements SchedulingPolicy {
        private final TournamentTree byWaitingRows;

        MinimumCost(int taskCount) {
            byWaitingRows = new TournamentTree(taskCount);
        }

        @Override
        public void update(FlowTask task, boolean ready) {
            if (ready) {
                byWaitingRows.put(task.order, (double) task.waitingRows());
            } else {
                byWaitingRows.remove(task.order);
            }
        }

        @Override
        public int pick() {
            return byWaitingRows.best();
        }
    }

    /** The task that frees the most memory soonest, for one time slot; if none frees any, as {@link MinimumCost} picks. */
    final class MinimumMemory implements SchedulingPolicy {
        private final TournamentTree byBenefit;
        private final MinimumCost fallback;

        MinimumMemory(int taskCount) {
            byBenefit = new TournamentTree(taskCount);
            fallback = new MinimumCost(taskCount);
        }

        @Override
        public void update(FlowTask task, boolean ready) {
            double benefit = ready ? benefit(task) : 0;
            if (benefit > 0) {
                byBenefit.put(task.order, benefit);
            } else {
                byBenefit.remove(task.order);
            }
            fallback.update(task, ready);
        }

        @Override
        public int pick() {
            return byBenefit.isEmpty() ? fallback.pick() : byBenefit.best();
        }

        @Override
        public boolean usesTimeSlot() {
            return true;
        }

        /** Equation 4.1: the rows that it has removed for each nanosecond of its work, times the rows that wait for it. */
        private static double benefit(FlowTask task) {
            return task.busyNanos == 0
                    ? 0
                    : (double) (task.rowsIn - task.rowsOut) / task.busyNanos * task.waitingRows();
        }
    }
}
