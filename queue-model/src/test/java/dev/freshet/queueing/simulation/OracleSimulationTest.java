package dev.freshet.queueing.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.queueing.Oracle;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Simulates the oracle's models, and compares every figure. A build takes those that settle quickly. {@code
 * -Dmodels=REGEX} takes those whose id it finds, however long they need: all 68 take some minutes.
 */
class OracleSimulationTest {
    private static final String MODELS = System.getProperty("models", "");
    private static final int QUICK_VISITS = 150_000;
    /** By Bonferroni's inequality, the whole oracle then fails a right simulator for about one seed in a hundred. */
    private static final double CONFIDENCE = 1 - 0.01 / 2_500;

    private final List<Comparison> comparisons = new ArrayList<>();

    private record Comparison(String what, Estimate simulated, double exact) {
        boolean isWithin(double confidence) {
            return Math.abs(simulated.mean() - exact) <= simulated.halfWidth(confidence) + 1e-9 * exact;
        }

        double vagueness() {
            return simulated.standardError() / exact;
        }
    }

    @Test
    void theOracleLiesWithinTheSimulatorsIntervals() throws IOException {
        List<SimulationPlan> plans = Stream.concat(
                        Oracle.stations().stream().map(SimulationPlan::ofStation),
                        Oracle.networks().stream().map(SimulationPlan::ofNetwork))
                .filter(plan -> MODELS.isEmpty()
                        ? plan.visits() <= QUICK_VISITS
                        : plan.model().id().matches(".*(" + MODELS + ").*"))
                .toList();
        plans.forEach(this::compare);

        long within = comparisons.stream().filter(each -> each.isWithin(0.95)).count();
        System.out.printf(
                Locale.ROOT,
                "%d models, %d figures, %d within their 95%% intervals, %d with a standard error over 5%%, the worst %.0f%%%n",
                plans.size(),
                comparisons.size(),
                within,
                comparisons.stream().filter(each -> each.vagueness() > 0.05).count(),
                100 * comparisons.stream().mapToDouble(Comparison::vagueness).reduce(0, Math::max));
        assertThat(comparisons)
                .isNotEmpty()
                .filteredOn(each -> !each.isWithin(CONFIDENCE))
                .as("outside their intervals")
                .isEmpty();
        assertThat(comparisons)
                .filteredOn(each -> each.vagueness() > (MODELS.isEmpty() ? 0.1 : 0.33))
                .as("too vague to say anything")
                .isEmpty();
        if (MODELS.isEmpty()) {
            assertThat(plans).hasSizeGreaterThanOrEqualTo(35);
            assertThat((double) within / comparisons.size()).isBetween(0.9, 0.99);
        }
    }

    private void compare(SimulationPlan plan) {
        Oracle model = plan.model();
        Simulator.Estimates simulated = plan.simulate();
        if (!model.expected().has("network")) {
            compare(model.id(), figures(simulated.stations().get(Simulator.LONE_STATION)), model.expected());
            return;
        }
        Map<String, Estimate> whole = Map.of(
                "throughput", simulated.throughput(),
                "meanNumberInSystem", simulated.meanNumberInSystem(),
                "meanResponseTime", simulated.meanResponseTime());
        compare(model.id(), whole, model.expected().get("network"));
        for (JsonNode exact : model.expected().get("stations")) {
            String name = exact.get("name").asText();
            compare(model.id() + " " + name, figures(simulated.stations().get(name)), exact);
        }
    }

    private void compare(String place, Map<String, Estimate> figures, JsonNode expected) {
        expected.forEachEntry((name, exact) -> {
            if (name.endsWith("Probability") && exact.asDouble() < SimulationPlan.LEAST_CHANCE) {
                assertThat(figures.get(name).mean()).as("%s %s", place, name).isZero();
            } else if (exact.isNumber()) {
                comparisons.add(new Comparison(place + " " + name, figures.get(name), exact.asDouble()));
            }
        });
    }

    private static Map<String, Estimate> figures(Simulator.AtStation station) {
        return Map.of(
                "utilisation", station.utilisation(),
                "throughput", station.throughput(),
                "visitRatio", station.visitRatio(),
                "meanNumberInSystem", station.meanNumberInSystem(),
                "meanResponseTime", station.meanResponseTime(),
                "emptyProbability", station.emptyProbability(),
                "waitProbability", station.waitProbability(),
                "blockingProbability", station.blockingProbability());
    }
}
