package dev.freshet.queueing.simulation;

import static java.util.Objects.requireNonNull;

import dev.freshet.queueing.GGm;
import dev.freshet.queueing.JacksonNetwork;
import dev.freshet.queueing.MMmK;
import dev.freshet.queueing.Station;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One run of stations that pass jobs to each other. Jobs are alike, so they are only counted. */
final class NetworkRun {
    private final World world;
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private long exits;

    record Means(double throughput, Map<String, Double> numberAt) {
        double numberInSystem() {
            return numberAt.values().stream().mapToDouble(Double::doubleValue).sum();
        }
    }

    private record Branch(Node to, double probability) {}

    private NetworkRun(World world) {
        this.world = world;
    }

    static NetworkRun of(Station station, World world) {
        NetworkRun run = new NetworkRun(world);
        long capacity = station instanceof MMmK finite ? finite.capacity() : Long.MAX_VALUE;
        double serviceScv = station instanceof GGm general ? general.serviceScv() : 1;
        Node node = run.new Node(station.serviceRate(), serviceScv, station.servers(), capacity);
        run.nodes.put("station", node);
        world.repeat(station.arrivalRate(), station instanceof GGm general ? general.arrivalScv() : 1, node::arrive);
        return run;
    }

    static NetworkRun of(JacksonNetwork network, World world) {
        NetworkRun run = new NetworkRun(world);
        for (JacksonNetwork.Node given : network.nodes()) {
            Node node = run.new Node(given.serviceRate(), 1, given.servers(), Long.MAX_VALUE);
            run.nodes.put(given.name(), node);
            world.repeat(given.externalArrivalRate(), 1, node::arrive);
        }
        for (JacksonNetwork.Route route : network.routes()) {
            run.node(route.from()).branches.add(new Branch(run.node(route.to()), route.probability()));
        }
        return run;
    }

    Means run() {
        world.run();
        Map<String, Double> numberAt = new LinkedHashMap<>();
        nodes.forEach((name, node) -> numberAt.put(name, node.jobs.mean()));
        return new Means(exits / world.duration(), numberAt);
    }

    private Node node(String name) {
        return requireNonNull(nodes.get(name));
    }

    private final class Node {
        private final double serviceRate;
        private final double serviceScv;
        private final int servers;
        private final long capacity;
        private final List<Branch> branches = new ArrayList<>();
        private final Level jobs = new Level(world);

        Node(double serviceRate, double serviceScv, int servers, long capacity) {
            this.serviceRate = serviceRate;
            this.serviceScv = serviceScv;
            this.servers = servers;
            this.capacity = capacity;
        }

        void arrive() {
            if (jobs.present() < capacity) {
                jobs.enter(1);
                if (jobs.present() <= servers) {
                    serve();
                }
            }
        }

        private void serve() {
            world.after(world.draw(1 / serviceRate, serviceScv), this::depart);
        }

        private void depart() {
            jobs.leave(1);
            if (jobs.present() >= servers) {
                serve();
            }
            double chance = world.uniform();
            for (Branch branch : branches) {
                chance -= branch.probability();
                if (chance < 0) {
                    branch.to().arrive();
                    return;
                }
            }
            exits += world.isMeasuring() ? 1 : 0;
        }
    }
}
