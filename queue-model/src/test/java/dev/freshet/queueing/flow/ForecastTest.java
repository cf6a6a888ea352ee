package dev.freshet.queueing.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ForecastTest {
    @Test
    void aFilterShrinksBlocksLongBeforeItRemovesThem() {
        BlockStream left = new BlockStream(100, 10, 0.1, 0).times(0.2);
        assertThat(left.rowsPerSecond()).isCloseTo(200, within(1e-9));
        assertThat(left.perSecond()).isCloseTo(100 * (1 - Math.pow(0.8, 10)), within(1e-9));
    }

    @Test
    void aForkCopiesRowsAndAJoinAddsUpItsGains() {
        assertThat(Forecast.of(Flows.named("fork", 1))
                        .queue(QueueId.group("out"))
                        .rowsPerSecond())
                .isCloseTo(720 * 1.3, within(1e-9));
        assertThat(Forecast.of(Flows.named("join", 1))
                        .queue(QueueId.group("out"))
                        .rowsPerSecond())
                .isCloseTo(900 + 500, within(1e-9));
    }

    @Test
    void plainJacksonIsAnMm1QueueOfBlocks() {
        Forecast forecast = Forecast.of(Flows.direct(50, 1, Batcher.NONE, new Cost(0.009, 0.001), 1000, 0));
        assertThat(forecast.jackson().meanSeconds()).isCloseTo(0.02, within(1e-12));
        assertThat(forecast.jackson().meanRows()).isCloseTo(1, within(1e-12));
    }

    @Test
    void aLoaderKeepsUpUntilFullCommitsFollowEachOther() {
        Forecast forecast = Forecast.of(Flows.direct(10_000, 1, Batcher.NONE, new Cost(0.01, 1e-5), 1000, 0));
        assertThat(forecast.jackson().meanSeconds()).isInfinite();
        assertThat(forecast.refined().meanSeconds()).isFinite();
        assertThat(forecast.capacity().bottleneck()).isEqualTo(QueueId.group("out"));
        assertThat(forecast.capacity().rowsPerSecond()).isCloseTo(50_000, within(0.01));
        assertThat(forecast.catchUpSeconds(60)).isCloseTo(60 * 10_000 / 40_000.0, within(1e-9));
    }

    @Test
    void beyondItsCapacityAFlowNamesItsBottleneckAndHasNoNaN() {
        Flow flow = Flows.named("chain", 1);
        Forecast.Capacity capacity = Forecast.of(flow).capacity();
        double limit = capacity.rowsPerSecond() / flow.rowsPerSecond();
        assertThat(capacity.bottleneck()).isEqualTo(QueueId.WORKERS);
        assertThat(Forecast.of(flow.scaled(0.999 * limit)).overloaded()).isEmpty();
        assertThat(Forecast.of(flow.scaled(1.001 * limit)).overloaded()).containsExactly(QueueId.WORKERS);

        Forecast swamped = Forecast.of(flow.scaled(100 * limit));
        assertThat(swamped.refined().meanSeconds()).isInfinite();
        assertThat(swamped.catchUpSeconds(1)).isInfinite();
        assertThat(swamped.queues().toString()).doesNotContain("NaN");
        assertThat(swamped.capacity().rowsPerSecond()).isCloseTo(capacity.rowsPerSecond(), withinPercentage(1e-4));
    }

    @Test
    void aFlowThatCostsNothingHasNoLimit() {
        assertThat(Forecast.of(Flows.direct(1, 1, Batcher.NONE, Cost.NONE, 1, 0))
                        .capacity()
                        .rowsPerSecond())
                .isInfinite();
    }

    @Test
    void randomFlowsWithIdleSourcesAndFreeStepsHaveSaneFigures() {
        for (long seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            Supplier<Cost> cost =
                    () -> new Cost(pick(random, 0, 1e-4, 1e-2), pick(random, 0, 1e-6, 1e-3), pick(random, 0, 2));
            Batcher batcher = new Batcher((int) pick(random, 1, 2, 100), pick(random, 0, 1e-3, 1));
            Flow flow = new Flow(
                    List.of(
                            new Source(
                                    "a", pick(random, 1e-3, 100, 1e5), pick(random, 1, 1.5, 500), batcher, cost.get()),
                            new Source("b", pick(random, 0, 10), 1, batcher, cost.get())),
                    cost.get(),
                    List.of(
                            EtlQueue.filter("few", "a", pick(random, 0, 1e-9, 0.5, 1), cost.get()),
                            EtlQueue.binary(
                                    "both", new EtlQueue.Input("few", 7.5), new EtlQueue.Input("b", 1), cost.get())),
                    new Workers(1 + random.nextInt(3), 0),
                    List.of(new CommitGroup(
                            "out", List.of("a", "both"), cost.get(), (int) pick(random, 1, 1000), pick(random, 0, 1))),
                    0);
            Forecast forecast = Forecast.of(flow);
            assertThat(forecast.queues().toString()).as("seed %d", seed).doesNotContain("NaN", "=-");
            assertThat(forecast.capacity().rowsPerSecond()).as("seed %d", seed).isPositive();
            if (forecast.overloaded().isEmpty()) {
                assertThat(forecast.refined().meanSeconds()).as("seed %d", seed).isFinite();
            }
        }
    }

    @Test
    void aStepMustComeAfterWhatItReads() {
        Flow flow = Flows.named("chain", 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Flow(
                        flow.sources(), flow.log(), flow.steps().subList(1, 3), flow.workers(), flow.groups(), 0))
                .withMessage("\"keyed\" reads \"valid\", which is neither a source nor an earlier step");
    }

    private static double pick(Random random, double... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
