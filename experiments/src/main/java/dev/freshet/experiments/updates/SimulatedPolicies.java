package dev.freshet.experiments.updates;

import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.experiments.rig.RunSamples;
import dev.freshet.experiments.rig.SvgChart;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.pipeline.sections.UpdateSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** No clock is read, so the figures are the same on every machine. */
@Command(
        name = "update-policies",
        description = "Weighted staleness and utilisation of every update policy, simulated.")
public final class SimulatedPolicies implements Callable<Integer> {
    @Option(names = "--tables", description = "Tables and views together.")
    private int size = 100;

    @Option(names = "--tracks")
    private int tracks = 4;

    @Option(names = "--loads", split = ",", description = "Those above 0.9 last for the middle third of a run.")
    private List<Double> loads = List.of(0.5, 0.7, 0.9, 1.3, 2.0);

    @Option(names = "--seconds", description = "Of simulated time.")
    private int seconds = 300;

    @Option(names = "--warehouses", description = "How many random warehouses every policy is tried on.")
    private int warehouses = 5;

    /** By policy, then by load. */
    private static final class Figures {
        private final Map<UpdateSettings, SortedMap<Double, RunSamples>> samples = new HashMap<>();

        SortedMap<Double, RunSamples> of(UpdateSettings policy) {
            return samples.computeIfAbsent(policy, unused -> new TreeMap<>());
        }

        RunSamples at(UpdateSettings policy, double load) {
            return of(policy).computeIfAbsent(load, unused -> new RunSamples());
        }
    }

    private final Figures staleness = new Figures();
    private final Figures ofFifo = new Figures();
    private final Figures utilisation = new Figures();

    @Override
    public Integer call() throws IOException {
        for (int seed = 1; seed <= warehouses; seed++) {
            for (double load : loads) {
                compare(RandomWarehouse.of(size, seed), load, seed);
            }
        }
        double peak = loads.get(loads.size() - 1);
        MarkdownTable table = new MarkdownTable(Stream.of(
                        Stream.of("tracks", "order"),
                        loads.stream().map(load -> "load " + load),
                        Stream.of("of FIFO's at " + peak, "utilisation at " + peak))
                .flatMap(headings -> headings)
                .toArray(String[]::new));
        for (UpdateSettings policy : PolicyCombinations.ALL) {
            List<Object> cells = new ArrayList<>(List.of(policy.tracks(), policy.order()));
            staleness.of(policy).values().forEach(each -> cells.add(median(each)));
            cells.add(ofFifo.at(policy, peak).format("%.2f"));
            cells.add(median(utilisation.at(policy, peak)));
            table.add(cells);
        }
        System.out.println(table);
        List<SvgChart.Panel> panels = new ArrayList<>(panels(ofFifo, "staleness, of global FIFO's"));
        panels.addAll(panels(utilisation, "track utilisation"));
        new SvgChart("Update policies, simulated", UpdateSettings.Tracks.values().length, panels)
                .write(Workspace.checkout("docs/charts/update-policies.svg"));
        return 0;
    }

    private void compare(RandomWarehouse population, double load, long seed) {
        Map<UpdateSettings, SchedulerSimulation.Outcome> outcomes = new LinkedHashMap<>();
        for (UpdateSettings policy : PolicyCombinations.ALL) {
            outcomes.put(
                    policy,
                    new SchedulerSimulation(population, tracks, load, policy, Duration.ofSeconds(seconds), seed).run());
        }
        double fifo =
                Objects.requireNonNull(outcomes.get(PolicyCombinations.FIFO)).stalenessSeconds();
        outcomes.forEach((policy, outcome) -> {
            staleness.at(policy, load).add(outcome.stalenessSeconds());
            ofFifo.at(policy, load).add(outcome.stalenessSeconds() / fifo);
            utilisation.at(policy, load).add(outcome.utilisation());
        });
    }

    private static List<SvgChart.Panel> panels(Figures figures, String label) {
        List<SvgChart.Panel> panels = new ArrayList<>();
        for (UpdateSettings.Tracks assignment : UpdateSettings.Tracks.values()) {
            Map<String, SortedMap<Double, RunSamples>> lines = new LinkedHashMap<>();
            for (UpdateSettings.Order order : UpdateSettings.Order.values()) {
                lines.put(order.toString(), figures.of(new UpdateSettings(order, assignment)));
            }
            panels.add(new SvgChart.Panel(assignment.toString(), "peak load", label, lines));
        }
        return panels;
    }

    private static String median(RunSamples samples) {
        return String.format(Locale.ROOT, "%.2f", samples.median());
    }
}
