package dev.freshet.queueing.simulation;

import static dev.freshet.queueing.simulation.StationCounts.ratio;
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

/**
 * Simulates stations, networks and flows. The same seed gives the same result. A run starts empty and warms up for a
 * quarter of its duration before it measures; that must be long beside the time in which the model forgets its state.
 *
 * @param duration the simulated time that each run measures
 */
public record Simulator(long seed, double duration) {
    /** The name of a station that is simulated alone. */
    public static final String LONE_STATION = "station";

    public Simulator {
        Require.positive("the duration", duration);
    }

    /** A station's or a whole network's means, each over independent runs. The response is from entry to exit. */
    public record Estimates(
            Estimate throughput,
            Estimate meanNumberInSystem,
            Estimate meanResponseTime,
            Map<String, AtStation> stations) {
        public Map<String, Estimate> meanNumberAt() {
            Map<String, Estimate> numbers = new LinkedHashMap<>();
            stations.forEach((name, station) -> numbers.put(name, station.meanNumberInSystem()));
            return numbers;
        }
    }

    /**
     * One station's figures, which mean what those of the formulas do.
     *
     * @param visitRatio its services for each job that passes through the network
     * @param waitProbability the share of offered jobs that were let in and had to wait
     */
    public record AtStation(
            Estimate utilisation,
            Estimate throughput,
            Estimate visitRatio,
            Estimate meanNumberInSystem,
            Estimate meanResponseTime,
            Estimate emptyProbability,
            Estimate waitProbability,
            Estimate blockingProbability) {}

    /** Times that are not exponential are drawn from the gamma distribution of the same SCV. */
    public Estimates run(Station station, int runs) {
        return replicate(runs, variates -> NetworkRun.of(station, variates));
    }

    public Estimates run(JacksonNetwork network, int runs) {
        return replicate(runs, variates -> NetworkRun.of(network, variates));
    }

    /** One run, of {@code duration} seconds. */
    public SimulatedFlow run(Flow flow) {
        return new FlowRun(flow, new EventScheduler(new RandomVariates(seed), warmUp(), duration)).run();
    }

    private double warmUp() {
        return duration / 4;
    }

    private Estimates replicate(int count, Function<RandomVariates, NetworkRun> setUp) {
        Require.atLeast("the number of runs", count, 2);
        RandomVariates variates = new RandomVariates(seed);
        List<NetworkRun.Counts> runs = Stream.generate(
                        () -> setUp.apply(variates).run(warmUp(), duration))
                .limit(count)
                .toList();
        Map<String, AtStation> stations = new LinkedHashMap<>();
        runs.get(0).stations().keySet().forEach(name -> stations.put(name, atStation(name, runs)));
        return new Estimates(
                Estimate.of(runs, run -> run.exits() / duration),
                Estimate.of(runs, run -> run.jobTime() / duration),
                Estimate.of(runs, run -> ratio(run.jobTime(), run.exits())),
                Collections.unmodifiableMap(stations));
    }

    private AtStation atStation(String name, List<NetworkRun.Counts> runs) {
        Function<NetworkRun.Counts, StationCounts> station =
                run -> requireNonNull(run.stations().get(name));
        List<StationCounts> counts = runs.stream().map(station).toList();
        return new AtStation(
                Estimate.of(counts, at -> at.busyTime / duration),
                Estimate.of(counts, at -> at.served / duration),
                Estimate.of(runs, run -> ratio((double) station.apply(run).served, run.exits())),
                Estimate.of(counts, at -> at.jobTime / duration),
                Estimate.of(counts, at -> ratio(at.jobTime, at.served)),
                Estimate.of(counts, at -> at.emptyTime / duration),
                Estimate.of(counts, at -> ratio((double) at.waited, at.offered)),
                Estimate.of(counts, at -> ratio((double) at.blocked, at.offered)));
    }
}
