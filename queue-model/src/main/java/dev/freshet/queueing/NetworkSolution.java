package dev.freshet.queueing;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** What becomes of a network in the long run. Stations keep the order in which they were given. */
public sealed interface NetworkSolution {
    /**
     * There is no steady state.
     *
     * @param loads ρ at each station that cannot carry its traffic, be it only once those before it can
     */
    record Overloaded(Map<String, Double> loads) implements NetworkSolution {
        public Overloaded {
            loads = Collections.unmodifiableMap(new LinkedHashMap<>(loads));
        }
    }

    /**
     * The steady state.
     *
     * @param stations each station under all its traffic, repeated visits included
     * @param throughput the rate at which jobs enter the network, and leave it
     */
    record Steady(Map<String, MMm> stations, double throughput) implements NetworkSolution {
        public Steady {
            stations = Collections.unmodifiableMap(new LinkedHashMap<>(stations));
        }

        public MMm station(String name) {
            MMm station = stations.get(name);
            if (station == null) {
                throw new IllegalArgumentException("no station \"" + name + "\" among " + stations.keySet());
            }
            return station;
        }

        /** How often a job visits the station, on average. */
        public double visitRatio(String name) {
            return station(name).arrivalRate() / throughput;
        }

        public double meanNumberInSystem() {
            return stations.values().stream()
                    .mapToDouble(station -> station.measures().meanNumberInSystem())
                    .sum();
        }

        /** From entry to exit, over all jobs, those that leave early too. */
        public double meanResponseTime() {
            return meanNumberInSystem() / throughput;
        }

        /** The chance that the named stations hold exactly so many jobs at once, whatever the others hold. */
        public double probabilityOf(Map<String, Integer> jobs) {
            return jobs.entrySet().stream()
                    .mapToDouble(entry -> station(entry.getKey()).probabilityOf(entry.getValue()))
                    .reduce(1, (product, factor) -> product * factor);
        }
    }
}
