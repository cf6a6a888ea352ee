package dev.freshet.queueing.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.queueing.GGm;
import dev.freshet.queueing.MMmK;
import dev.freshet.queueing.NetworkSolution;
import dev.freshet.queueing.Oracle;
import dev.freshet.queueing.Station;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulatorTest {
    private static final long SEED = 1;
    private static final int RUNS = 12;
    /** A model that needs more visits in a run is left out. Raise it, as with -Dvisits=1000000, to take in more. */
    private static final int MAX_VISITS = Integer.getInteger("visits", 40_000);

    private static final int MIN_VISITS = 5_000;
    private static final int RELAXATIONS = 60;

    private record Comparison(String what, Estimate simulated, double exact) {}

    /** By Bonferroni's inequality, a right simulator fails this for about one seed in a hundred at most. */
    @Test
    void theOracleLiesWithinTheSimulatorsIntervals() throws IOException {
        List<Comparison> comparisons = new ArrayList<>();
        for (Oracle model : Oracle.stations()) {
            simulator(List.of(model.station()), 1)
                    .ifPresent(simulator ->
                            comparisons.addAll(compare(model, simulator.run(model.station(), RUNS), model.expected())));
        }
        for (Oracle model : Oracle.networks()) {
            NetworkSolution.Steady steady =
                    (NetworkSolution.Steady) model.network().solve();
            double revisits = steady.stations().keySet().stream()
                    .mapToDouble(steady::visitRatio)
                    .reduce(1, Math::max);
            simulator(List.copyOf(steady.stations().values()), revisits)
                    .ifPresent(simulator -> comparisons.addAll(compare(
                            model,
                            simulator.run(model.network(), RUNS),
                            model.expected().get("network"))));
        }
        assertThat(comparisons).hasSizeGreaterThanOrEqualTo(2 * 28).allSatisfy(comparison -> {
            double halfWidth = comparison.simulated().halfWidth(1 - 0.01 / comparisons.size());
            assertThat(comparison.simulated().mean())
                    .as("seed %d, %s", SEED, comparison)
                    .isCloseTo(comparison.exact(), within(halfWidth));
            assertThat(halfWidth).as("an interval that says something").isLessThan(0.35 * comparison.exact());
        });
    }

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

    private static List<Comparison> compare(Oracle model, Simulator.Estimates simulated, JsonNode exact) {
        return List.of(
                new Comparison(
                        model + " number",
                        simulated.meanNumberInSystem(),
                        exact.get("meanNumberInSystem").asDouble()),
                new Comparison(
                        model + " throughput",
                        simulated.throughput(),
                        exact.get("throughput").asDouble()));
    }

    /** Picks the duration from the model alone, before any result is seen. */
    private static Optional<Simulator> simulator(List<Station> stations, double revisits) {
        double visitRate = stations.stream().mapToDouble(Station::arrivalRate).sum();
        double relaxation = revisits
                * stations.stream()
                        .mapToDouble(SimulatorTest::relaxationTime)
                        .max()
                        .orElseThrow();
        double visits = Math.max(MIN_VISITS, RELAXATIONS * relaxation * visitRate);
        return visits > MAX_VISITS ? Optional.empty() : Optional.of(new Simulator(SEED, visits / visitRate));
    }

    /** About the time in which a station forgets its state. */
    private static double relaxationTime(Station station) {
        double services = Math.pow(1 - Math.sqrt(station.load()), -2);
        if (station instanceof MMmK finite) {
            services = Math.min(services, Math.pow(finite.capacity() - finite.servers(), 2));
        } else if (station instanceof GGm general) {
            services *= 1 + general.serviceScv();
        }
        return Math.max(1, services / station.servers()) / station.serviceRate();
    }
}
