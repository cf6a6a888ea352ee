package dev.freshet.engine.flow;

import dev.freshet.pipeline.EngineSettings;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Picks who runs next. It changes time and memory, never a result. */
sealed interface Policy {
    static Policy of(EngineSettings.Policy name) {
        return switch (name) {
            case ROUND_ROBIN -> new RoundRobin();
            case MINIMUM_COST -> new MinimumCost();
            case MINIMUM_MEMORY -> new MinimumMemory();
        };
    }

    /** One of the tasks whose order is in {@code ready}, which is not empty. */
    Task pick(List<Task> tasks, BitSet ready);

    /** Whether a turn ends with its time slot, rather than only when the task runs out of input. */
    default boolean usesTimeSlot() {
        return true;
    }

    /** Of equal scores the task furthest downstream wins, which finishes old positions before new ones begin. */
    private static Task best(List<Task> tasks, BitSet ready, ToDoubleFunction<Task> score) {
        Task best = tasks.get(ready.length() - 1);
        double bestScore = score.applyAsDouble(best);
        for (int i = ready.previousSetBit(best.order - 1); i >= 0; i = ready.previousSetBit(i - 1)) {
            double candidate = score.applyAsDouble(tasks.get(i));
            if (candidate > bestScore) {
                best = tasks.get(i);
                bestScore = candidate;
            }
        }
        return best;
    }

    /** Everyone in turn. */
    final class RoundRobin implements Policy {
        private int last = -1;

        @Override
        public Task pick(List<Task> tasks, BitSet ready) {
            int next = ready.nextSetBit(last + 1);
            last = next >= 0 ? next : ready.nextSetBit(0);
            return tasks.get(last);
        }
    }

    /** The task with the most rows waiting, until it has none: the fewest switches. */
    record MinimumCost() implements Policy {
        @Override
        public Task pick(List<Task> tasks, BitSet ready) {
            return best(tasks, ready, task -> (double) task.waitingRows());
        }

        @Override
        public boolean usesTimeSlot() {
            return false;
        }
    }

    /** The task that frees the most memory soonest; if none frees any, as {@link MinimumCost} picks. */
    record MinimumMemory() implements Policy {
        @Override
        public Task pick(List<Task> tasks, BitSet ready) {
            Task best = best(tasks, ready, MinimumMemory::benefit);
            return benefit(best) > 0 ? best : new MinimumCost().pick(tasks, ready);
        }

        /** The rows that it has removed for each nanosecond of its work, times the rows that wait for it. */
        private static double benefit(Task task) {
            return task.busyNanos == 0
                    ? 0
                    : (double) (task.rowsIn - task.rowsOut) / task.busyNanos * task.waitingRows();
        }
    }
}
