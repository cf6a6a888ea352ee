package dev.freshet.queueing.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.freshet.queueing.simulation.SimulatedFlow;
import dev.freshet.queueing.simulation.Simulator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Exact formulas may differ from a run by its noise; the approximations get the margins that the manual states. */
class RefinedAgainstSimulationTest {
    private static final long SEED = 1;

    @ParameterizedTest
    @CsvSource({"1, 10, 0.001", "1, 10, 0.01", "1, 10, 1", "4, 10, 0.01", "4, 30, 1"})
    void theBatchersWaitIsExact(double burstRows, int maxRows, double lingerSeconds) {
        assertAgree(Flows.direct(1000, burstRows, new Batcher(maxRows, lingerSeconds), Cost.NONE, 1, 0), 200, 3);
    }

    @ParameterizedTest
    @ValueSource(doubles = {20, 200, 700})
    void theLoaderIsExactForPoissonBlocks(double rate) {
        assertAgree(Flows.direct(rate, 1, Batcher.NONE, new Cost(0.005, 0.001), 100_000, 0), 100_000 / rate, 3);
    }

    @ParameterizedTest
    @CsvSource({"0, 10, 0", "0, 7, 0", "1, 100000, 0", "0, 100000, 0.1", "0, 20, 0.1"})
    void aLoaderThatVariesOrIsCappedOrPacedIsWithinATenth(double fixedScv, int maxRows, double everySeconds) {
        assertAgree(Flows.direct(500, 1, Batcher.NONE, new Cost(0.01, 2e-4, fixedScv), maxRows, everySeconds), 100, 10);
    }

    @ParameterizedTest
    @CsvSource({"1, 4096", "10, 4096", "1, 4"})
    void aSpoolThatIsSlowerThanTheLingerIsWithinATenth(double burstRows, int maxRows) {
        Flow flow = Flows.direct(2000, burstRows, Batcher.NONE, Cost.NONE, 1, 0);
        Source slow = new Source("in", 2000, burstRows, new Batcher(maxRows, 0.002), new Cost(0.008, 1e-5));
        assertAgree(new Flow(List.of(slow), flow.log(), flow.steps(), flow.workers(), flow.groups(), 0), 30, 10);
    }

    @ParameterizedTest
    @CsvSource({"transfer, 1", "chain, 1", "fork, 1", "join, 1", "transfer, 50", "chain, 50", "fork, 50", "join, 50"})
    void wholeFlowsAgreeUpToSevenTenthsOfCapacity(String shape, double burstRows) {
        Flow flow = Flows.named(shape, burstRows);
        double limit = Forecast.of(flow).capacity().rowsPerSecond() / flow.rowsPerSecond();
        for (double share : new double[] {0.1, 0.4, 0.7}) {
            assertAgree(flow.scaled(share * limit), burstRows == 1 ? 1.5 : 10, 15);
        }
    }

    @Test
    void eachQueueOfALightlyLoadedFlowIsWithinATenth() {
        Flow flow = Flows.named("fork", 1).scaled(10);
        Forecast forecast = Forecast.of(flow);
        assertThat(new Simulator(SEED, 5).run(flow).queues())
                .hasSameSizeAs(forecast.queues())
                .allSatisfy((queue, simulated) -> assertThat(
                                forecast.queue(queue).refined().meanRows())
                        .as("seed %d, %s", SEED, queue)
                        .isCloseTo(simulated.meanRows(), withinPercentage(10)));
    }

    @Test
    void percentilesAreThoseOfAnMm1QueueWhereTheFlowIsOne() {
        SimulatedFlow run =
                new Simulator(SEED, 2000).run(Flows.direct(50, 1, Batcher.NONE, new Cost(0.01, 0, 1), 1, 0));
        assertThat(run.freshnessSeconds(0.5)).isCloseTo(Math.log(2) / 50, withinPercentage(4));
        assertThat(run.freshnessSeconds(0.99)).isCloseTo(Math.log(100) / 50, withinPercentage(8));
    }

    private static void assertAgree(Flow flow, double seconds, double percent) {
        Residence simulated = new Simulator(SEED, seconds).run(flow).overall();
        Residence refined = Forecast.of(flow).refined();
        assertThat(refined.meanSeconds())
                .as("freshness, seed %d, %s", SEED, flow)
                .isCloseTo(simulated.meanSeconds(), withinPercentage(percent));
        assertThat(refined.meanRows())
                .as("rows, seed %d, %s", SEED, flow)
                .isCloseTo(simulated.meanRows(), withinPercentage(percent));
    }
}
