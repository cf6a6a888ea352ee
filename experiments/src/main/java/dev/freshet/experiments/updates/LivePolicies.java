package dev.freshet.experiments.updates;

import dev.freshet.adsa.updates.UpdateStatus;
import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.experiments.rig.RunSamples;
import dev.freshet.experiments.rig.SvgChart;
import dev.freshet.experiments.rig.TunedMysql;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.pipeline.sections.UpdateSettings;
import dev.freshet.records.Resources;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.testing.ServerProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Twelve views on four connections, which want over twice what those can give. The views sleep in the server, so
 * they contend for connections and not for cores, and the four orders can run side by side on the same rows.
 */
@Command(name = "update-live", description = "Weighted staleness and utilisation of every update policy, on MySQL.")
public final class LivePolicies implements Callable<Integer> {
    /** Four views of one length. They read the ordinary table, or each its like of the kind before. */
    private record Kind(String name, double seconds, boolean readsKindBefore) {}

    private static final List<Kind> KINDS =
            List.of(new Kind("quick", 0.02, false), new Kind("middling", 0.3, true), new Kind("slow", 2, false));
    private static final List<Integer> PRIORITIES = List.of(1, 1, 1, 10);
    private static final int URGENT_PRIORITY = 100;
    private static final long SEND_NANOS = Duration.ofMillis(100).toNanos();
    private static final int SAMPLES_PER_SEND = 4;
    private static final int WINDOW_SECONDS = 3;

    @Option(names = "--warm-up", description = "Seconds in which the views are built and their costs learnt.")
    private int warmUpSeconds = 9;

    @Option(names = "--seconds", description = "Measured, for each assignment of tracks.")
    private int seconds = 15;

    /** One policy at work, and the sums of what was seen of it. */
    private static final class Trial {
        final UpdateSettings policy;
        final LiveWarehouse live;
        final List<ViewSpec> views;
        final List<Double> weighted = new ArrayList<>();
        double worstUrgentSeconds;

        Trial(UpdateSettings policy, LiveWarehouse live) {
            this.policy = policy;
            this.live = live;
            this.views = live.plan.viewSpecs();
        }

        /** A view that has yet to be built counts as stale since the start. */
        void sample(Duration sinceStart) {
            UpdateStatus status = live.status();
            double urgent = seconds(status.tables().get(0).staleness().age());
            double sum = URGENT_PRIORITY * urgent
                    + seconds(status.tables().get(1).staleness().age());
            double weight = URGENT_PRIORITY + 1;
            for (int i = 0; i < views.size(); i++) {
                sum += views.get(i).priority()
                        * seconds(status.views()
                                .get(i)
                                .staleness()
                                .map(UpdateStatus.Staleness::age)
                                .orElse(sinceStart));
                weight += views.get(i).priority();
            }
            weighted.add(sum / weight);
            worstUrgentSeconds = Math.max(worstUrgentSeconds, urgent);
        }

        SortedMap<Double, RunSamples> overTime(int samplesPerSecond) {
            SortedMap<Double, RunSamples> line = new TreeMap<>();
            int window = WINDOW_SECONDS * samplesPerSecond;
            for (int from = 0; from + window <= weighted.size(); from += window) {
                RunSamples mean = new RunSamples();
                mean.add(mean(weighted.subList(from, from + window)));
                line.put((double) (from + window) / samplesPerSecond, mean);
            }
            return line;
        }
    }

    private final MarkdownTable table =
            new MarkdownTable("tracks", "order", "weighted staleness, s", "urgent table at worst, s", "utilisation");

    @Override
    public Integer call() throws IOException {
        List<SvgChart.Panel> panels = new ArrayList<>();
        try (Workspace workspace = new Workspace();
                ServerProcess mysql = TunedMysql.start()) {
            for (UpdateSettings.Tracks tracks : UpdateSettings.Tracks.values()) {
                try (Resources running = new Resources()) {
                    List<Trial> trials = Stream.of(UpdateSettings.Order.values())
                            .map(order -> new UpdateSettings(order, tracks))
                            .map(policy -> new Trial(
                                    policy,
                                    running.add(new LiveWarehouse(
                                            mysql.server().newDatabase(),
                                            workspace.resolve(tracks + "-" + policy.order()),
                                            policy,
                                            views()))))
                            .toList();
                    panels.add(
                            new SvgChart.Panel(tracks.toString(), "seconds", "weighted staleness, s", measure(trials)));
                }
            }
        }
        System.out.println(table);
        new SvgChart("Update policies on MySQL, under overload", panels.size(), panels)
                .write(Workspace.checkout("docs/charts/update-live.svg"));
        return 0;
    }

    private Map<String, SortedMap<Double, RunSamples>> measure(List<Trial> trials) {
        long sampleNanos = SEND_NANOS / SAMPLES_PER_SEND;
        int perSecond = (int) (Duration.ofSeconds(1).toNanos() / sampleNanos);
        long startNanos = System.nanoTime();
        for (long step = 0; step < (long) (warmUpSeconds + seconds) * perSecond; step++) {
            LockSupport.parkNanos(startNanos + step * sampleNanos - System.nanoTime());
            for (Trial trial : trials) {
                if (step >= (long) warmUpSeconds * perSecond) {
                    trial.sample(Duration.ofNanos(step * sampleNanos));
                }
                if (step % SAMPLES_PER_SEND == 0) {
                    trial.live.urgent.insert(step);
                    trial.live.ordinary.insert(step);
                }
            }
        }
        Map<String, SortedMap<Double, RunSamples>> lines = new LinkedHashMap<>();
        for (Trial trial : trials) {
            List<Double> busy = trial.live.status().tracks().stream()
                    .map(UpdateStatus.Track::utilisation)
                    .toList();
            table.add(List.of(
                    trial.policy.tracks(),
                    trial.policy.order(),
                    format(mean(trial.weighted)),
                    format(trial.worstUrgentSeconds),
                    format(mean(busy))));
            lines.put(trial.policy.order().toString(), trial.overTime(perSecond));
        }
        return lines;
    }

    private static String views() {
        StringJoiner views = new StringJoiner(", ");
        for (int k = 0; k < KINDS.size(); k++) {
            Kind kind = KINDS.get(k);
            for (int i = 0; i < PRIORITIES.size(); i++) {
                String input = kind.readsKindBefore() ? KINDS.get(k - 1).name() + i : "ordinary";
                views.add("%s%s: {priority: %s, sql: 'select count(*) + sleep(%s) as n from %s'}"
                        .formatted(kind.name(), i, PRIORITIES.get(i), kind.seconds(), input));
            }
        }
        return views.toString();
    }

    private static double mean(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    }

    private static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }

    private static String format(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }
}
