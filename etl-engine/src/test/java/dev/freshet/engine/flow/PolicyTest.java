package dev.freshet.engine.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.pipeline.EngineSettings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PolicyTest {
    private final List<Task> tasks = new ArrayList<>();
    private final BitSet ready = new BitSet();

    @Test
    void roundRobinGoesRoundThoseThatAreReady() {
        Stream.of("a", "b", "c").forEach(name -> task(name, 1, 0, 0, 0));
        ready.clear(1);
        Policy policy = Policy.of(EngineSettings.Policy.ROUND_ROBIN);
        assertThat(Stream.generate(() -> policy.pick(tasks, ready).name()).limit(3))
                .containsExactly("a", "c", "a");
    }

    @Test
    void minimumCostTakesTheLongestQueue() {
        task("short", 10, 100, 0, 1);
        task("long", 90, 100, 100, 1);
        task("middling", 50, 100, 0, 1);
        assertThat(pick(EngineSettings.Policy.MINIMUM_COST)).isEqualTo("long");
    }

    @Test
    void minimumMemoryWeighsRowsRemovedByTimeAndQueue() {
        task("selective but slow", 100, 100, 0, 1_000);
        task("quick", 50, 100, 50, 100);
        task("passes all on", 900, 100, 100, 1);
        assertThat(pick(EngineSettings.Policy.MINIMUM_MEMORY)).isEqualTo("quick");
    }

    @Test
    void minimumMemoryFallsBackToTheLongestQueue() {
        task("multiplies", 90, 100, 300, 10);
        task("untried", 10, 0, 0, 0);
        assertThat(pick(EngineSettings.Policy.MINIMUM_MEMORY)).isEqualTo("multiplies");
    }

    private String pick(EngineSettings.Policy policy) {
        return Policy.of(policy).pick(tasks, ready).name();
    }

    private void task(String name, long waiting, long rowsIn, long rowsOut, long busyNanos) {
        Task task = new Task(name, 0) {
            @Override
            long waitingRows() {
                return waiting;
            }

            @Override
            boolean hasWork() {
                return true;
            }

            @Override
            void begin() {}

            @Override
            boolean work() {
                return true;
            }

            @Override
            void finish() {}
        };
        task.order = tasks.size();
        task.rowsIn = rowsIn;
        task.rowsOut = rowsOut;
        task.busyNanos = busyNanos;
        tasks.add(task);
        ready.set(task.order);
    }
}
