package dev.freshet.queueing.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.queueing.GGm;
import dev.freshet.queueing.MMmK;
import dev.freshet.queueing.NetworkSolution;
import dev.freshet.queueing.Oracle;
import dev.freshet.queueing.Station;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/**
 * Simulates the oracle's models. A station at a load of 0.995 takes 160,000 services to forget its state, so a
 * short run cannot show its mean length. There the throughput and the other stations are compared; with {@code
 * -Dvisits=20000000}, which takes minutes, nearly all models settle.
 */
class OracleSimulationTest {
    private static final long SEED = 1;
    private static final int RUNS = 12;
    private static final int MAX_VISITS = Integer.getInteger("visits", 50_000);
    private static final int MIN_VISITS = 5_000;
    private static final int RELAXATIONS = 25;

    private final List<Comparison> comparisons = new ArrayList<>();
    private final List<Oracle> unsettled = new ArrayList<>();
    private final List<Oracle> outOfReach = new ArrayList<>();

    private record Comparison(String what, Estimate simulated, double exact) {
        double error() {
            return Math.abs(simulated.mean() - exact);
        }
    }

    /** By Bonferroni's inequality, a right simulator fails this for about one seed in a hundred at most. */
    @Test
    void theOracleLiesWithinTheSimulatorsIntervals() throws IOException {
        Oracle.stations().forEach(this::simulateStation);
        Oracle.networks().forEach(this::simulateNetwork);

        System.out.println(
                comparisons.size() + " figures compared; in part: " + unsettled + "; not at all: " + outOfReach);
        assertThat(unsettled.size() + outOfReach.size()).isLessThanOrEqualTo(33);
        assertThat(outOfReach).hasSizeLessThanOrEqualTo(15);
        double confidence = 1 - 0.01 / comparisons.size();
        assertThat(comparisons.stream()
                        .filter(each -> each.error() > each.simulated().halfWidth(confidence)))
                .as("outside their intervals, with seed %d", SEED)
                .isEmpty();
        assertThat(comparisons.stream().filter(each -> each.simulated().standardError() > 0.1 * each.exact()))
                .as("too vague to say anything")
                .isEmpty();
    }

    private void simulateStation(Oracle model) {
        Station station = model.station();
        double needed = settlingTime(station);
        Simulator simulator = simulator(needed, station.arrivalRate());
        compareWhole(model, simulator.run(station, RUNS), model.expected(), needed <= simulator.duration());
    }

    private void simulateNetwork(Oracle model) {
        NetworkSolution.Steady steady = (NetworkSolution.Steady) model.network().solve();
        Map<String, Double> needs = new HashMap<>();
        // A job that comes back keeps a station's memory alive for as many visits.
        steady.stations()
                .forEach((name, station) ->
                        needs.put(name, settlingTime(station) * Math.max(1, steady.visitRatio(name))));
        double needed = needs.values().stream().reduce(0.0, Math::max);
        Simulator simulator = simulator(
                needed,
                steady.stations().values().stream()
                        .mapToDouble(Station::arrivalRate)
                        .sum());
        double response = model.expected().at("/network/meanResponseTime").asDouble();
        if (needed > simulator.duration() && simulator.duration() < RELAXATIONS * response) {
            // The network would not even fill.
            outOfReach.add(model);
            return;
        }
        Simulator.Estimates simulated = simulator.run(model.network(), RUNS);
        compareWhole(model, simulated, model.expected().get("network"), needed <= simulator.duration());
        for (JsonNode exact : model.expected().get("stations")) {
            String name = exact.get("name").asText();
            double visits = exact.get("throughput").asDouble() * simulator.duration();
            if (Objects.requireNonNull(needs.get(name)) <= simulator.duration() && visits >= 500) {
                Estimate number =
                        Objects.requireNonNull(simulated.meanNumberAt().get(name));
                compare(model + " number at " + name, number, exact.get("meanNumberInSystem"));
            }
        }
    }

    private void compareWhole(Oracle model, Simulator.Estimates simulated, JsonNode exact, boolean settled) {
        compare(model + " throughput", simulated.throughput(), exact.get("throughput"));
        if (settled) {
            compare(model + " number", simulated.meanNumberInSystem(), exact.get("meanNumberInSystem"));
        } else {
            unsettled.add(model);
        }
    }

    private void compare(String what, Estimate simulated, JsonNode exact) {
        comparisons.add(new Comparison(what, simulated, exact.asDouble()));
    }

    /** Picks the duration from the model alone, before any result is seen. One that cannot settle gets a short run. */
    private static Simulator simulator(double neededDuration, double visitRate) {
        boolean affordable = neededDuration * visitRate <= MAX_VISITS;
        double least = (affordable ? MIN_VISITS : MAX_VISITS / 5) / visitRate;
        return new Simulator(SEED, affordable ? Math.max(least, neededDuration) : least);
    }

    /** Many times the time in which a station forgets its state. */
    private static double settlingTime(Station station) {
        double services = Math.pow(1 - Math.sqrt(station.load()), -2);
        if (station instanceof MMmK finite) {
            services = Math.min(services, Math.pow(finite.capacity() - finite.servers(), 2));
        } else if (station instanceof GGm general) {
            services *= 1 + general.serviceScv();
        }
        return RELAXATIONS * Math.max(1, services / station.servers()) / station.serviceRate();
    }
}
