package dev.freshet.queueing.simulation;

import static java.util.Objects.requireNonNull;

import dev.freshet.queueing.JacksonNetwork;
import dev.freshet.queueing.Station;
import dev.freshet.queueing.flow.Flow;
import dev.freshet.queueing.internal.Require;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.math3.random.RandomGenerator;
import org.apache.commons.math3.random.Well19937c;

/**
 * Simulates stations, networks and flows. The same seed gives the same result. A run starts empty and warms up for a
 * quarter of its duration before it measures; that must be long beside the time in which the model forgets its state.
 *
 * @param duration the simulated time that each run measures
 */
public record Simulator(long seed, double duration) {
    public Simulator {
        Require.positive("the duration", duration);
    }

    /** A station's or a whole network's means, each over independent runs. */
    public record Estimates(Estimate throughput, Estimate meanNumberInSystem, Map<String, Estimate> meanNumberAt) {}

    /** Times that are not exponential are drawn from the gamma distribution of the same SCV. */
    public Estimates run(Station station, int runs) {
        return replicate(runs, world -> NetworkRun.of(station, world));
    }

    public Estimates run(JacksonNetwork network, int runs) {
        return replicate(runs, world -> NetworkRun.of(network, world));
    }

    /** One run, of {@code duration} seconds. */
    public SimulatedFlow run(Flow flow) {
        return new FlowRun(flow, new World(new Well19937c(seed), duration)).run();
    }

    private Estimates replicate(int count, Function<World, NetworkRun> setUp) {
        Require.atLeast("the number of runs", count, 2);
        RandomGenerator random = new Well19937c(seed);
        List<NetworkRun.Means> runs = Stream.generate(
                        () -> setUp.apply(new World(random, duration)).run())
                .limit(count)
                .toList();
        Map<String, Estimate> stations = new LinkedHashMap<>();
        for (String name : runs.get(0).numberAt().keySet()) {
            stations.put(
                    name, Estimate.of(runs, run -> requireNonNull(run.numberAt().get(name))));
        }
        return new Estimates(
                Estimate.of(runs, NetworkRun.Means::throughput),
                Estimate.of(runs, NetworkRun.Means::numberInSystem),
                Collections.unmodifiableMap(stations));
    }
}
