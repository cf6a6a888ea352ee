package dev.freshet.queueing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.freshet.queueing.JacksonNetwork.Node;
import dev.freshet.queueing.JacksonNetwork.Route;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JacksonNetworkTest {
    private static JacksonNetwork network(double arrivalRate, Route... routes) {
        return new JacksonNetwork(
                List.of(new Node("a", arrivalRate, 2, 1), new Node("b", 0, 4, 1), new Node("c", 0, 1, 1)),
                List.of(routes));
    }

    @Test
    void aJointStateHasTheProductForm() {
        NetworkSolution.Steady steady =
                (NetworkSolution.Steady) network(1, new Route("a", "b", 1)).solve();
        assertThat(steady.probabilityOf(Map.of("a", 2, "b", 1, "c", 0))).isCloseTo(0.125 * 0.1875, within(1e-15));
    }

    @Test
    void anUnstableNetworkNamesItsOverloadedStations() {
        assertThat(network(3, new Route("a", "b", 1), new Route("b", "c", 1)).solve())
                .isEqualTo(new NetworkSolution.Overloaded(Map.of("a", 1.5, "c", 3.0)));
    }

    @Test
    void aLoopThatNoJobLeavesIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> network(1, new Route("a", "b", 0.1), new Route("b", "c", 1), new Route("c", "b", 1)))
                .withMessageStartingWith("no job ever leaves the network from \"b\", \"c\";");
    }

    @Test
    void aLoopThatNoJobEntersIsIdle() {
        NetworkSolution.Steady steady = (NetworkSolution.Steady)
                network(1, new Route("b", "c", 1), new Route("c", "b", 1)).solve();
        assertThat(steady.visitRatio("b")).isZero();
        assertThat(steady.meanResponseTime()).isCloseTo(1, within(1e-15));
    }

    @Test
    void wrongRoutesAreNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> network(1, new Route("a", "d", 1)))
                .withMessageContaining("\"d\"");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> network(1, new Route("a", "b", 1), new Route("a", "c", 0.5)))
                .withMessageContaining("sum to 1.5");
        assertThatIllegalArgumentException().isThrownBy(() -> network(0)).withMessageContaining("nothing enters");
    }
}
