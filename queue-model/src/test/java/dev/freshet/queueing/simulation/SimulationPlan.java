package dev.freshet.queueing.simulation;

import dev.freshet.queueing.GGm;
import dev.freshet.queueing.MMm;
import dev.freshet.queueing.MMmK;
import dev.freshet.queueing.NetworkSolution;
import dev.freshet.queueing.Oracle;
import dev.freshet.queueing.Station;
import java.util.Collection;
import java.util.stream.DoubleStream;

/**
 * How long one of the oracle's models is simulated. That follows from the model alone, before any result is seen.
 *
 * @param relaxation the time in which its slowest station forgets its state
 * @param rareTime the time in which its rarest event happens often enough to be counted
 * @param visitRate the services in a unit of time, which is what a simulation costs
 */
record SimulationPlan(Oracle model, double relaxation, double rareTime, double visitRate) {
    static final int RUNS = 12;
    /** No run could see an event of a smaller chance. */
    static final double LEAST_CHANCE = 1e-9;

    private static final int LEAST_RELAXATIONS = 4;
    private static final int AMPLE_RELAXATIONS = 40;
    private static final int LEAST_EVENTS = 60;
    private static final int LEAST_VISITS = 5_000;
    private static final int VISITS_WORTH_SAVING = 2_000_000;

    static SimulationPlan ofStation(Oracle model) {
        Station station = model.station();
        double rarest =
                rareChances(station).filter(chance -> chance >= LEAST_CHANCE).reduce(1, Math::min);
        double rate = station.arrivalRate();
        return new SimulationPlan(model, relaxation(station), LEAST_EVENTS / rarest / rate, rate);
    }

    /** A job that comes back keeps a station's memory alive for as many visits. */
    static SimulationPlan ofNetwork(Oracle model) {
        NetworkSolution.Steady steady = (NetworkSolution.Steady) model.network().solve();
        Collection<? extends Station> stations = steady.stations().values();
        double relaxation = steady.stations().keySet().stream()
                .mapToDouble(name -> relaxation(steady.station(name)) * Math.max(1, steady.visitRatio(name)))
                .reduce(0, Math::max);
        double leastRate = stations.stream().mapToDouble(Station::arrivalRate).reduce(steady.throughput(), Math::min);
        return new SimulationPlan(
                model,
                relaxation,
                LEAST_EVENTS / leastRate,
                stations.stream().mapToDouble(Station::arrivalRate).sum());
    }

    /** Of each run. */
    double visits() {
        double settled = Math.max(
                LEAST_RELAXATIONS * relaxation * visitRate,
                Math.min(AMPLE_RELAXATIONS * relaxation * visitRate, VISITS_WORTH_SAVING));
        return Math.max(settled, Math.max(LEAST_VISITS, rareTime * visitRate));
    }

    Simulator.Estimates simulate() {
        Simulator simulator = new Simulator(model.id().hashCode(), visits() / visitRate);
        return model.input().has("stations")
                ? simulator.run(model.network(), RUNS)
                : simulator.run(model.station(), RUNS);
    }

    /** For each arrival. Waits come in clumps, and where services are very uneven, behind the few longest. */
    private static DoubleStream rareChances(Station station) {
        double idleServers = station.servers() * (1 - station.measures().utilisation());
        if (station instanceof MMm plain) {
            return DoubleStream.of(plain.probabilityOf(0), plain.waitProbability() * Math.pow(1 - plain.load(), 2));
        } else if (station instanceof MMmK finite) {
            return DoubleStream.of(idleServers, finite.blockingProbability());
        }
        return DoubleStream.of(Math.pow(1 + ((GGm) station).serviceScv(), -3));
    }

    private static double relaxation(Station station) {
        double services = Math.pow(1 - Math.sqrt(station.load()), -2);
        if (station instanceof MMmK finite) {
            services = Math.min(services, Math.pow(finite.capacity() - finite.servers(), 2));
        } else if (station instanceof GGm general) {
            services *= 1 + general.serviceScv();
        }
        return Math.max(1, services / station.servers()) / station.serviceRate();
    }
}
