package dev.freshet.queueing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StationTest {
    @Test
    void finiteQueuesAgreeWithFiftyDigitArithmeticUnderAnyLoad() {
        long seed = 11;
        Random random = new Random(seed);
        double[] loads = {1e-3, 0.5, 1 - 1e-9, 1, 1 + 1e-9, 1.01, 3, 1e9};
        MathContext digits = new MathContext(50);
        for (int round = 0; round < 32; round++) {
            int servers = 1 + random.nextInt(900);
            MMmK station =
                    Station.mmmk(loads[round % loads.length] * servers, 1, servers, servers + random.nextInt(300));
            BigDecimal weight = BigDecimal.ONE;
            BigDecimal total = BigDecimal.ONE;
            BigDecimal jobs = BigDecimal.ZERO;
            for (int k = 1; k <= station.capacity(); k++) {
                weight = weight.multiply(BigDecimal.valueOf(station.arrivalRate()))
                        .divide(BigDecimal.valueOf(Math.min(k, servers)), digits);
                total = total.add(weight, digits);
                jobs = jobs.add(weight.multiply(BigDecimal.valueOf(k)), digits);
            }
            double blocking = weight.divide(total, digits).doubleValue();
            assertThat(station.blockingProbability())
                    .as("seed %d, %s", seed, station)
                    .isCloseTo(blocking, within(1e-300 + 1e-10 * blocking));
            assertThat(station.measures().meanNumberInSystem())
                    .as("seed %d, %s", seed, station)
                    .isCloseTo(jobs.divide(total, digits).doubleValue(), withinPercentage(1e-8));
        }
    }

    @Test
    void aHugeQueueAtLoadOneIsHalfFull() {
        assertThat(Station.mm1k(5, 5, 2_000_000_000).measures().meanNumberInSystem())
                .isCloseTo(1e9, within(1e-3));
    }

    @Test
    void stateProbabilitiesSumToOneAndGiveTheMean() {
        MMm station = Station.mmm(950, 1, 1000);
        assertThat(IntStream.range(0, 2000).mapToDouble(station::probabilityOf).sum())
                .isCloseTo(1, within(1e-12));
        assertThat(IntStream.range(0, 2000)
                        .mapToDouble(k -> k * station.probabilityOf(k))
                        .sum())
                .isCloseTo(station.measures().meanNumberInSystem(), within(1e-8));
        assertThat(IntStream.range(-2, 20)
                        .mapToDouble(Station.mmmk(9, 1, 3, 12)::probabilityOf)
                        .sum())
                .isCloseTo(1, within(1e-12));
    }

    @Test
    void waitsHaveAnExponentialTail() {
        assertThat(Station.mm1(1, 2).probabilityOfWaitingOver(3)).isCloseTo(0.5 * Math.exp(-3), within(1e-15));
    }

    @Test
    void anOverloadedStationWaitsForEver() {
        for (Station station : List.of(Station.mm1(2, 1), Station.mmm(0.3, 0.1, 3), Station.ggm(1, 1, 1, 0, 0))) {
            assertThat(station.isStable()).isFalse();
            assertThat(station.measures().meanNumberInSystem()).isInfinite();
        }
    }

    @Test
    void nobodyWaitsAtAnIdleOrAClockworkStation() {
        for (Station station : List.of(
                Station.mm1(0, 2), Station.mm1k(0, 2, 3), Station.ggm(0, 2, 2, 0.5, 1), Station.ggm(1, 2, 1, 0, 0))) {
            assertThat(station.measures().meanResponseTime()).isEqualTo(0.5);
        }
    }

    @Test
    void wrongParametersAreNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Station.mm1(Double.NaN, 1))
                .withMessageContaining("arrival rate");
        assertThatIllegalArgumentException().isThrownBy(() -> Station.mm1(1, 0)).withMessageContaining("service rate");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Station.mmmk(1, 1, 3, 2))
                .withMessageContaining("at least 3");
    }
}
