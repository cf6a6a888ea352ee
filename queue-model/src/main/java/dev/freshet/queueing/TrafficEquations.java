package dev.freshet.queueing;

import dev.freshet.queueing.internal.Require;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;

/** λ = γ + Pᵀλ: each station's arrivals are those from outside and those that are routed to it. */
final class TrafficEquations {
    /** Probabilities whose sum is this near to 1 are meant to sum to 1. */
    private static final double ROUNDING = 1e-12;

    private final List<JacksonNetwork.Node> nodes;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final double[][] routing;
    /** The stations that any job gets to. The others are idle, whatever their routes. */
    private final BitSet visited;

    TrafficEquations(List<JacksonNetwork.Node> nodes, List<JacksonNetwork.Route> routes) {
        this.nodes = nodes;
        for (JacksonNetwork.Node node : nodes) {
            Require.that(
                    indexes.put(node.name(), indexes.size()) == null,
                    "two stations are named \"" + node.name() + "\"; rename one");
        }
        routing = new double[nodes.size()][nodes.size()];
        routes.forEach(route -> routing[indexOf(route.from())][indexOf(route.to())] += route.probability());
        visited = closure(i -> nodes.get(i).externalArrivalRate() > 0, (from, to) -> routing[from][to] > 0);
    }

    /** The equations have one solution if, and only if, every job can leave. */
    void requireOpen() {
        for (int i = 0; i < nodes.size(); i++) {
            Require.that(
                    routedShare(i) <= 1 + ROUNDING,
                    "the probabilities from \"" + nodes.get(i).name() + "\" sum to " + routedShare(i)
                            + "; they may sum to 1 at most");
        }
        BitSet canLeave = closure(i -> routedShare(i) < 1 - ROUNDING, (to, from) -> routing[from][to] > 0);
        List<String> traps = visited.stream()
                .filter(i -> !canLeave.get(i))
                .mapToObj(i -> '"' + nodes.get(i).name() + '"')
                .toList();
        Require.that(
                traps.isEmpty(),
                "no job ever leaves the network from " + String.join(", ", traps)
                        + "; let the probabilities from one of these stations sum to less than 1");
    }

    double[] solve() {
        int[] live = visited.stream().toArray();
        RealMatrix transposed =
                MatrixUtils.createRealMatrix(routing).getSubMatrix(live, live).transpose();
        RealVector external = new ArrayRealVector(visited.stream()
                .mapToDouble(i -> nodes.get(i).externalArrivalRate())
                .toArray());
        RealMatrix system = MatrixUtils.createRealIdentityMatrix(live.length).subtract(transposed);
        RealVector solution =
                new LUDecomposition(system, Double.MIN_NORMAL).getSolver().solve(external);
        double[] rates = new double[nodes.size()];
        for (int i = 0; i < live.length; i++) {
            rates[live[i]] = solution.getEntry(i);
        }
        return rates;
    }

    private double routedShare(int from) {
        return Arrays.stream(routing[from]).sum();
    }

    private int indexOf(String name) {
        Integer index = indexes.get(name);
        if (index == null) {
            throw new IllegalArgumentException("a route names \"" + name + "\", which is not among the stations");
        }
        return index;
    }

    private BitSet closure(IntPredicate isStart, BiPredicate<Integer, Integer> leadsTo) {
        BitSet found = new BitSet();
        Deque<Integer> frontier = new ArrayDeque<>();
        IntStream.range(0, nodes.size()).filter(isStart).forEach(frontier::add);
        frontier.forEach(found::set);
        while (!frontier.isEmpty()) {
            int current = frontier.remove();
            for (int next = found.nextClearBit(0); next < nodes.size(); next = found.nextClearBit(next + 1)) {
                if (leadsTo.test(current, next)) {
                    found.set(next);
                    frontier.add(next);
                }
            }
        }
        return found;
    }
}
