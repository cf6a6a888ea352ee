package dev.freshet.queueing;

import dev.freshet.queueing.internal.Require;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An open network of M/M/m stations. A job that ends at one goes on by chance, and whatever a station's routes leave of
 * a probability of 1 leaves the network. Routes between the same two stations add up.
 */
public record JacksonNetwork(List<Node> nodes, List<Route> routes) {
    /** The traffic equations are solved as a dense matrix. */
    private static final int MAX_NODES = 2_000;

    public record Node(String name, double externalArrivalRate, double serviceRate, int servers) {
        public Node {
            try {
                OccupancyDistribution.check(externalArrivalRate, serviceRate, servers);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("station \"" + name + "\": " + e.getMessage(), e);
            }
        }
    }

    public record Route(String from, String to, double probability) {
        public Route {
            Require.probability("the probability from \"" + from + "\" to \"" + to + "\"", probability);
        }
    }

    public JacksonNetwork {
        nodes = List.copyOf(nodes);
        routes = List.copyOf(routes);
        Require.between("the number of stations", nodes.size(), 1, MAX_NODES);
        Require.that(
                nodes.stream().anyMatch(node -> node.externalArrivalRate() > 0),
                "nothing enters the network; give a station an external arrival rate above 0");
        new TrafficEquations(nodes, routes).requireOpen();
    }

    /** Solves the traffic equations, and then, by Jackson's theorem, each station as if it stood alone. */
    public NetworkSolution solve() {
        double[] rates = new TrafficEquations(nodes, routes).solve();
        Map<String, MMm> stations = new LinkedHashMap<>();
        Map<String, Double> overloads = new LinkedHashMap<>();
        for (int i = 0; i < rates.length; i++) {
            Node node = nodes.get(i);
            MMm station = new MMm(rates[i], node.serviceRate(), node.servers());
            stations.put(node.name(), station);
            if (!station.isStable()) {
                overloads.put(node.name(), station.load());
            }
        }
        double throughput =
                nodes.stream().mapToDouble(Node::externalArrivalRate).sum();
        return overloads.isEmpty()
                ? new NetworkSolution.Steady(stations, throughput)
                : new NetworkSolution.Overloaded(overloads);
    }
}
