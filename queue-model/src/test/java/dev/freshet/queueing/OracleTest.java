package dev.freshet.queueing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OracleTest {
    @ParameterizedTest
    @MethodSource("dev.freshet.queueing.Oracle#stations")
    void aStationAgreesToNineDigits(Oracle model) {
        assertAgrees(figures(model.station()), model.expected());
    }

    @ParameterizedTest
    @MethodSource("dev.freshet.queueing.Oracle#networks")
    void aNetworkAgreesToNineDigits(Oracle model) {
        NetworkSolution.Steady steady = (NetworkSolution.Steady) model.network().solve();
        for (JsonNode expected : model.expected().get("stations")) {
            String name = ((ObjectNode) expected).remove("name").asText();
            Map<String, Double> figures = figures(steady.station(name));
            figures.put("visitRatio", steady.visitRatio(name));
            assertAgrees(figures, expected);
        }
        assertAgrees(
                Map.of(
                        "throughput",
                        steady.throughput(),
                        "meanNumberInSystem",
                        steady.meanNumberInSystem(),
                        "meanResponseTime",
                        steady.meanResponseTime()),
                model.expected().get("network"));
    }

    private static Map<String, Double> figures(Station station) {
        Measures measures = station.measures();
        Map<String, Double> figures = new HashMap<>(Map.of(
                "utilisation", measures.utilisation(),
                "throughput", measures.throughput(),
                "meanResponseTime", measures.meanResponseTime(),
                "meanNumberInSystem", measures.meanNumberInSystem()));
        if (station instanceof MMm unlimited) {
            figures.put("emptyProbability", unlimited.probabilityOf(0));
            figures.put("waitProbability", unlimited.waitProbability());
        } else if (station instanceof MMmK limited) {
            figures.put("blockingProbability", limited.blockingProbability());
        }
        return figures;
    }

    private static void assertAgrees(Map<String, Double> figures, JsonNode expected) {
        expected.forEachEntry((name, value) ->
                assertThat(figures.get(name)).as(name).isCloseTo(value.asDouble(), withinPercentage(1e-7)));
    }
}
