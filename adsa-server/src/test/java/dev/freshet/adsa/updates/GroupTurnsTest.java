package dev.freshet.adsa.updates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.type.Times;
import dev.freshet.warehouse.Claim;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GroupTurnsTest {
    private static final Plan PLAN = Plan.of(Pipeline.parse(
            Path.of("p.yaml"), "{name: p, sources: {s: {columns: {n: int}}}, tables: {t: {from: s}}}", Map.of()));

    private long logEnd;
    private final SchedulerState shared =
            new SchedulerState(PLAN, TaskGraph.of(PLAN, List.of()), List.of(), () -> logEnd, task -> {});
    private final GroupTurns turns = shared.turns("default");

    @Test
    void rowsAgeWhileTheLogsTimesAreAheadOfTheClock() {
        long ahead = Times.truncatedMicros(Instant.now().plus(Duration.ofHours(1)));
        turns.claimed(new Claim(1, 0, 0), 0);
        logEnd = 1;
        long seenNanos = shared.observe();

        turns.take(1, ahead);
        turns.giveUp();
        turns.take(1, ahead);

        assertThat(shared.graph.groups().get("default").freshNanos()).isEqualTo(seenNanos);
    }

    @Test
    void aCommitCountsAsBusyBeforeItHasEnded() {
        turns.claimed(new Claim(1, 0, 0), 0);
        long inAMinute = shared.timeline.nowNanos() + Duration.ofMinutes(1).toNanos();
        assertThat(turns.busy(inAMinute)).isZero();

        turns.take(1, 0);

        assertThat(turns.busy(inAMinute)).isPositive();
    }
}
