package dev.freshet.queueing.simulation;

import dev.freshet.queueing.GGm;
import dev.freshet.queueing.JacksonNetwork;
import dev.freshet.queueing.MMmK;
import dev.freshet.queueing.Station;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One run of stations that pass jobs to each other. Jobs are alike, so they are only counted. */
final class NetworkRun {
    private final RandomVariates variates;
    private final List<Node> nodes = new ArrayList<>();
    /** Event n is the end of a service at node n, and event ~n an arrival there from outside. */
    private final EventCalendar calendar = new EventCalendar();

    private double now;
    private long exits;

    record Counts(long exits, Map<String, StationCounts> stations) {
        double jobTime() {
            return stations.values().stream().mapToDouble(at -> at.jobTime).sum();
        }
    }

    private record Times(double mean, double scv) {}

    private NetworkRun(RandomVariates variates) {
        this.variates = variates;
    }

    static NetworkRun of(Station station, RandomVariates variates) {
        NetworkRun run = new NetworkRun(variates);
        run.nodes.add(run
        .new Node(
                Simulator.LONE_STATION,
                new Times(1 / station.arrivalRate(), station instanceof GGm general ? general.arrivalScv() : 1),
                new Times(1 / station.serviceRate(), station instanceof GGm general ? general.serviceScv() : 1),
                station.servers(),
                station instanceof MMmK finite ? finite.capacity() : Long.MAX_VALUE));
        return run;
    }

    static NetworkRun of(JacksonNetwork network, RandomVariates variates) {
        NetworkRun run = new NetworkRun(variates);
        for (JacksonNetwork.Node given : network.nodes()) {
            Times gaps = new Times(1 / given.externalArrivalRate(), 1);
            Times services = new Times(1 / given.serviceRate(), 1);
            run.nodes.add(run.new Node(given.name(), gaps, services, given.servers(), Long.MAX_VALUE));
        }
        List<String> names = run.nodes.stream().map(node -> node.name).toList();
        for (JacksonNetwork.Route route : network.routes()) {
            run.nodes
                    .get(names.indexOf(route.from()))
                    .branch(run.nodes.get(names.indexOf(route.to())), route.probability());
        }
        return run;
    }

    Counts run(double warmUp, double duration) {
        nodes.stream().filter(node -> Double.isFinite(node.gaps.mean())).forEach(Node::awaitArrival);
        var unused = runUntil(warmUp);
        return runUntil(warmUp + duration);
    }

    private Counts runUntil(double end) {
        exits = 0;
        nodes.forEach(node -> node.counts = new StationCounts());
        while (calendar.nextTime() <= end) {
            now = calendar.nextTime();
            int event = calendar.removeNext();
            if (event >= 0) {
                nodes.get(event).depart();
            } else {
                nodes.get(~event).arrive();
                nodes.get(~event).awaitArrival();
            }
        }
        now = end;
        Map<String, StationCounts> stations = new LinkedHashMap<>();
        for (Node node : nodes) {
            node.change(0);
            stations.put(node.name, node.counts);
        }
        return new Counts(exits, stations);
    }

    private final class Node {
        private final int number = nodes.size();
        private final String name;
        private final Times gaps;
        private final Times services;
        private final int servers;
        private final double shareOfAServer;
        private final long capacity;
        private Node[] next = {};
        private double[] probabilities = {};
        private StationCounts counts = new StationCounts();
        private long present;
        private double countedUntil;

        Node(String name, Times gaps, Times services, int servers, long capacity) {
            this.name = name;
            this.gaps = gaps;
            this.services = services;
            this.servers = servers;
            this.shareOfAServer = 1.0 / servers;
            this.capacity = capacity;
        }

        void branch(Node to, double probability) {
            int branch = next.length;
            next = Arrays.copyOf(next, branch + 1);
            probabilities = Arrays.copyOf(probabilities, branch + 1);
            next[branch] = to;
            probabilities[branch] = probability;
        }

        void awaitArrival() {
            calendar.add(now + variates.time(gaps.mean(), gaps.scv()), ~number);
        }

        void arrive() {
            counts.offered++;
            if (present == capacity) {
                counts.blocked++;
                return;
            }
            change(1);
            if (present <= servers) {
                serve();
            } else {
                counts.waited++;
            }
        }

        void depart() {
            change(-1);
            counts.served++;
            if (present >= servers) {
                serve();
            }
            double left = variates.uniform();
            for (int branch = 0; branch < next.length; branch++) {
                left -= probabilities[branch];
                if (left < 0) {
                    next[branch].arrive();
                    return;
                }
            }
            exits++;
        }

        void change(int jobs) {
            double time = now - countedUntil;
            counts.jobTime += time * present;
            counts.busyTime += time * Math.min(present, servers) * shareOfAServer;
            counts.emptyTime += present == 0 ? time : 0;
            countedUntil = now;
            present += jobs;
        }

        private void serve() {
            calendar.add(now + variates.time(services.mean(), services.scv()), number);
        }
    }
}
