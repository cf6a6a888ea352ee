package dev.freshet.queueing.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.freshet.queueing.GGm;
import dev.freshet.queueing.Station;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulatorTest {
    private static final long SEED = 1;

    @ParameterizedTest
    @CsvSource({"1, 0.25, 0.5", "3, 0.5, 2", "2, 2, 1"})
    void theApproximationForGeneralQueuesIsWithinATenth(int servers, double arrivalScv, double serviceScv) {
        GGm station = Station.ggm(0.7 * servers, 1, servers, arrivalScv, serviceScv);
        assertThat(station.measures().meanNumberInSystem())
                .isCloseTo(
                        new Simulator(SEED, 15_000)
                                .run(station, 4)
                                .meanNumberInSystem()
                                .mean(),
                        withinPercentage(10));
    }

    @Test
    void theSeedDecidesTheResult() {
        Station station = Station.mm1(1, 2);
        assertThat(new Simulator(1, 100).run(station, 2))
                .isEqualTo(new Simulator(1, 100).run(station, 2))
                .isNotEqualTo(new Simulator(2, 100).run(station, 2));
    }
}
