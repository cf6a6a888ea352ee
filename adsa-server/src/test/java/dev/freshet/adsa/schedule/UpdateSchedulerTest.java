package dev.freshet.adsa.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.freshet.pipeline.sections.UpdateSettings;
import dev.freshet.pipeline.sections.UpdateSettings.Order;
import dev.freshet.pipeline.sections.UpdateSettings.Tracks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class UpdateSchedulerTest {
    private static final long MILLI = 1_000_000;

    private long now;
    private UpdateScheduler scheduler;

    @Test
    void learnsTheFixedAndThePerRowCostAndFollowsAChange() {
        CostModel cost = new CostModel(1, 1);
        new Random(1).longs(30, 1, 10_000).forEach(rows -> cost.learn(rows, 5_000 + 7 * rows));
        assertThat(cost.nanos(0)).isCloseTo(5_000, within(1.0));
        assertThat(cost.nanos(1_000_000)).isCloseTo(7_005_000, within(100.0));

        new Random(2).longs(60, 1, 10_000).forEach(rows -> cost.learn(rows, 90_000 + 2 * rows));
        assertThat(cost.nanos(100_000)).isCloseTo(290_000, within(3_000.0));
    }

    @ParameterizedTest
    @CsvSource({"FIFO, oldest", "PRIORITIZED_EDF, urgent", "SHORTEST_FIRST, shortest", "MAX_BENEFIT, gainful"})
    void eachOrderHasItsOwnFirstChoice(Order order, String first) {
        List<UpdateTask> tasks = List.of(
                taking(1_000, group("oldest", 1)),
                taking(100, UpdateTask.group("lax", 9, Duration.ofMinutes(1))),
                taking(100, group("urgent", 9)),
                taking(1, group("shortest", 1)),
                taking(2, group("gainful", 5)));
        start(1, new UpdateSettings(order, Tracks.GLOBAL), tasks);
        for (UpdateTask task : tasks) {
            now += MILLI;
            scheduler.release(task, 0);
        }
        assertThat(dispatch()).extracting(UpdateTask::name).containsExactly(first);
    }

    @Test
    void anInputInheritsThePriorityOfWhatDependsOnIt() {
        UpdateTask plain = group("plain", 5);
        UpdateTask feeding = group("feeding", 1);
        UpdateTask middle = view("middle", 1, feeding);
        start(
                1,
                new UpdateSettings(Order.PRIORITIZED_EDF, Tracks.GLOBAL),
                List.of(plain, feeding, middle, view("top", 9, middle)));
        scheduler.release(plain, 1);
        scheduler.release(feeding, 1);
        assertThat(dispatch()).containsExactly(feeding);
    }

    @ParameterizedTest
    @CsvSource({
        "GLOBAL, 1, false",
        "PROPORTIONAL, 10000, true",
        "PROPORTIONAL, 1, true",
        "EDF_PARTITIONED, 10000, true",
        "MULTITRACK, 10000, true"
    })
    void partitioningKeepsATrackForAQuickTable(Tracks tracks, long viewMillis, boolean kept) {
        UpdateTask table = taking(2, group("table", 1));
        List<UpdateTask> tasks = new ArrayList<>(List.of(table));
        IntStream.range(0, 3).forEach(i -> tasks.add(taking(viewMillis, view("view" + i, 1, table))));
        start(3, new UpdateSettings(Order.MAX_BENEFIT, tracks), tasks);
        scheduler.runViews(false);
        assertThat(dispatch()).hasSize(kept ? 2 : 3);
        scheduler.release(table, 1);
        assertThat(dispatch()).hasSize(kept ? 1 : 0);
    }

    @Test
    void anUrgentQuickViewIsKeptATrackToo() {
        UpdateTask table = taking(2, group("table", 1));
        UpdateTask quick = taking(5, view("quick", 9, table));
        List<UpdateTask> tasks = new ArrayList<>(List.of(table, quick));
        IntStream.range(0, 4).forEach(i -> tasks.add(taking(10_000, view("slow" + i, 1, table))));
        start(4, UpdateSettings.DEFAULTS, tasks);
        scheduler.runViews(false);
        dispatch();
        scheduler.refreshed(quick, true);
        assertThat(dispatch()).isEmpty();
        scheduler.outdate(quick);
        scheduler.tick();
        assertThat(dispatch()).containsExactly(quick);
    }

    @ParameterizedTest
    @EnumSource(names = {"EDF_PARTITIONED", "PROPORTIONAL", "MULTITRACK"})
    void quickJobsBorrowTheIdleTracksOfSlowOnes(Tracks tracks) {
        List<UpdateTask> tasks =
                List.of(taking(2, group("a", 1)), taking(2, group("b", 1)), taking(10_000, group("slow", 1)));
        start(2, new UpdateSettings(Order.FIFO, tracks), tasks);
        assertThat(scheduler.loads())
                .extracting(TrackLoad::tasks, TrackLoad::longestJobNanos, TrackLoad::shortestPeriodNanos)
                .extracting(Object::toString)
                .containsExactly("(2, 2000000.0, 1.0E8)", "(1, 1.0E10, 1.0E11)");
        scheduler.release(tasks.get(0), 1);
        scheduler.release(tasks.get(1), 1);
        assertThat(dispatch()).hasSize(2);

        now = 100 * MILLI;
        scheduler.committed(tasks.get(0), 1, now, view -> true);
        now *= 2;
        assertThat(scheduler.utilisation(0)).isCloseTo(0.5, within(0.01));
        assertThat(scheduler.utilisation(1)).isCloseTo(1, within(0.01));
    }

    @Test
    void changesMergeUntilThePeriodIsOverAndAViewIsNoFresherThanWhatItRead() {
        UpdateTask table = group("table", 1);
        UpdateTask view = UpdateTask.view("view", 1, Duration.ofMillis(100), List.of(table));
        start(2, UpdateSettings.DEFAULTS, List.of(table, view));
        scheduler.runViews(false);
        dispatch();
        scheduler.refreshed(view, true);

        now = 10 * MILLI;
        scheduler.advance(table, now);
        commit(table, 3);
        commit(table, 4);
        assertThat(dispatch()).isEmpty();
        assertThat(view.freshNanos()).isEqualTo(10 * MILLI);

        now = 100 * MILLI;
        scheduler.tick();
        assertThat(dispatch()).containsExactly(view);
        assertThat(view.rows).isEqualTo(7);
        long read = table.freshNanos();
        commit(table, 1);
        scheduler.refreshed(view, true);
        scheduler.tick();
        assertThat(view.freshNanos()).isEqualTo(read).isLessThan(table.freshNanos());
        assertThat(scheduler.isCurrent(view)).isFalse();
    }

    @Test
    void aFailingViewIsRetriedAndHoldsUpOnlyItsReaders() {
        UpdateTask table = group("table", 1);
        UpdateTask broken = view("broken", 1, table);
        UpdateTask reader = view("reader", 1, broken);
        UpdateTask other = view("other", 1, table);
        start(4, new UpdateSettings(Order.FIFO, Tracks.GLOBAL), List.of(table, broken, reader, other));
        scheduler.runViews(false);
        assertThat(dispatch()).containsExactly(broken, other);
        scheduler.failed(broken);
        scheduler.refreshed(other, true);
        commit(table, 1);
        assertThat(dispatch()).containsExactly(other);

        now += 100 * MILLI;
        scheduler.tick();
        assertThat(dispatch()).containsExactly(broken);
        scheduler.refreshed(broken, true);
        assertThat(dispatch()).containsExactly(reader);
    }

    @Test
    void readersFollowARefreshWhoseReplyWasLost() {
        UpdateTask table = group("table", 1);
        UpdateTask view = view("view", 1, table);
        UpdateTask reader = view("reader", 1, view);
        start(2, new UpdateSettings(Order.FIFO, Tracks.GLOBAL), List.of(table, view, reader));
        scheduler.runViews(false);
        for (UpdateTask next : List.of(view, reader)) {
            assertThat(dispatch()).containsExactly(next);
            scheduler.refreshed(next, true);
        }
        commit(table, 1);
        assertThat(dispatch()).containsExactly(view);
        scheduler.failed(view);

        now += 100 * MILLI;
        scheduler.tick();
        assertThat(dispatch()).containsExactly(view);
        scheduler.refreshed(view, false);
        assertThat(dispatch()).containsExactly(reader);
    }

    @Test
    void aBacklogIsChoppedToWhatFitsASlice() {
        UpdateTask table = group("table", 1);
        table.cost.learn(1_000, 11 * MILLI);
        table.cost.learn(9_000, 19 * MILLI);
        start(1, UpdateSettings.DEFAULTS, List.of(table));
        assertThat(table.mostRows()).isEqualTo(Long.MAX_VALUE);
        scheduler.chopBacklogs();
        assertThat(table.mostRows()).isCloseTo(240_000, within(10L));
    }

    private void start(int tracks, UpdateSettings policy, List<UpdateTask> tasks) {
        scheduler = new UpdateScheduler(tasks, tracks, policy, 0, () -> now);
    }

    private List<UpdateTask> dispatch() {
        List<UpdateTask> started = new ArrayList<>();
        scheduler.dispatch(started::add);
        return started;
    }

    private void commit(UpdateTask group, long rows) {
        scheduler.release(group, rows);
        assertThat(dispatch()).containsExactly(group);
        now += MILLI;
        scheduler.committed(group, rows, now, view -> true);
    }

    private static UpdateTask group(String name, int priority) {
        return UpdateTask.group(name, priority, Duration.ZERO);
    }

    private static UpdateTask view(String name, int priority, UpdateTask input) {
        return UpdateTask.view(name, priority, Duration.ZERO, List.of(input));
    }

    private static UpdateTask taking(long millis, UpdateTask task) {
        task.cost.learn(0, millis * MILLI);
        return task;
    }
}
