package dev.freshet.engine.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.pipeline.sections.EngineSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulingPolicyTest {
    private final List<FlowTask> tasks = new ArrayList<>();
    private long nowNanos;

    @Test
    void roundRobinGoesRoundThoseThatAreReady() {
        Stream.of("a", "b", "c").forEach(name -> task(name, 1, 0, 0, 0));
        SchedulingPolicy policy = policy(EngineSettings.Policy.ROUND_ROBIN);
        policy.update(tasks.get(1), false);
        assertThat(Stream.generate(() -> tasks.get(policy.pick()).name()).limit(3))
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

    @ParameterizedTest
    @CsvSource({"ROUND_ROBIN, 100", "MINIMUM_COST, 100", "MINIMUM_MEMORY, 5"})
    void onlyMinimumMemoryEndsATurnWithItsTimeSlot(EngineSettings.Policy policy, int expectedSteps) {
        task("intake", 0, 0, 0, 0);
        task("never done", 10, 0, 0, 0);
        tasks.get(0).followers().add(tasks.get(1));
        EngineSettings settings = new EngineSettings(policy, 1, 1, Duration.ofNanos(5), 1);
        TaskScheduler scheduler = new TaskScheduler(tasks, new QueueMemory(), settings, () -> nowNanos);
        scheduler.endStep(Objects.requireNonNull(scheduler.nextTurn()), true);
        TaskScheduler.Turn turn = Objects.requireNonNull(scheduler.nextTurn());
        int steps = 0;
        do {
            steps++;
            nowNanos++;
        } while (scheduler.endStep(turn, true) && steps < 100);
        assertThat(steps).isEqualTo(expectedSteps);
    }

    private String pick(EngineSettings.Policy name) {
        return tasks.get(policy(name).pick()).name();
    }

    private SchedulingPolicy policy(EngineSettings.Policy name) {
        SchedulingPolicy policy = SchedulingPolicy.of(name, tasks.size());
        tasks.forEach(task -> policy.update(task, true));
        return policy;
    }

    private void task(String name, long waiting, long rowsIn, long rowsOut, long busyNanos) {
        FlowTask task = new FlowTask(name, 0) {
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
    }
}
