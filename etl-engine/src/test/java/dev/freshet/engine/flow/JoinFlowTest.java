package dev.freshet.engine.flow;

import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Scenario;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.pipeline.sections.EngineSettings.Policy;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JoinFlowTest {
    /** With a bound on each queue, the fast branch fills its own while the join waits for the blocking one. */
    @ParameterizedTest
    @EnumSource(Policy.class)
    void aSlowAndAFastBranchOfOneSourceMeetUnderATinyBudget(Policy policy) {
        Scenario scenario = Scenario.of("""
                sources: {sales: {key: [id], columns: {id: int, shop: int}}}
                steps:
                  fast: {from: sales, filter: id >= 0}
                  slow: {from: sales, aggregate: {by: [shop], values: {sales: count(*)}}}
                  met: {from: fast, join: {with: slow, match: {shop: shop}}}
                tables: {out: {from: met}}
                """);
        scenario.together(rows("sales", 0, 500, 2)).together(rows("sales", 500, 1_000, 2));
        for (int workers = 1; workers <= 3; workers++) {
            assertThat(scenario.run(Scenario.settings(policy, workers, 4, 1)).table("out"))
                    .hasSize(1_000)
                    .allMatch(row -> row.endsWith("|500"));
        }
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void aJoinThatMultipliesRowsWaitsForAFullOutlet(Policy policy) {
        long budgetBytes = 64 << 10;
        Plan plan = Scenario.plan("""
                sources: {a: {columns: {x: int, k: int}}, b: {columns: {y: int, k: int}}}
                steps:
                  pairs: {from: a, join: {with: b, match: {k: k}}}
                  sums: {from: pairs, derive: {sum: x + y}}
                  total: {from: sums, aggregate: {by: [k], values: {total: sum(sum)}}}
                tables: {total: {from: total}, pairs: {from: pairs}, sums: {from: sums}}
                """);
        Queue<LogEntry> log = new ArrayDeque<>(new Scenario(plan)
                .together(rows("a", 0, 500, 1))
                .together(rows("b", 0, 400, 1))
                .log());
        SlowOutlet outlet = new SlowOutlet();
        EngineSettings settings = Scenario.settings(policy, 1, 128, budgetBytes);
        try (Dataflow flow = new Dataflow(plan, settings, new HeapStateStore(), 0, log::poll, group -> outlet)) {
            while (outlet.completedPosition < 2) {
                if (!flow.runTurn()) {
                    assertThat(outlet.hasRoom())
                            .as("the flow waits for nothing but the outlet")
                            .isFalse();
                    outlet.roomUntilRows += 1_000;
                    flow.wake();
                }
            }
            assertThat(outlet.rows).isEqualTo(1 + 2 * 500 * 400);
            assertThat(flow.statistics().peakQueueBytes()).isBetween(budgetBytes, budgetBytes + budgetBytes / 4);
        }
    }

    private static Scenario.Change[] rows(String source, int fromId, int toId, int groups) {
        return IntStream.range(fromId, toId)
                .mapToObj(id -> insert(source, id, id % groups))
                .toArray(Scenario.Change[]::new);
    }

    private static final class SlowOutlet implements FlowOutlet {
        long rows;
        long roomUntilRows;
        long completedPosition;

        @Override
        public boolean hasRoom() {
            return rows < roomUntilRows;
        }

        @Override
        public void add(String table, RowPack pack) {
            rows += pack.size();
        }

        @Override
        public void reject(Reject reject) {
            throw new AssertionError(reject);
        }

        @Override
        public void complete(Moment moment) {
            completedPosition = moment.position();
        }
    }
}
