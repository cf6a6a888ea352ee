package dev.freshet.experiments.scheduling;

import dev.freshet.engine.plan.Plan;
import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.experiments.rig.TpchFiles;
import dev.freshet.experiments.scheduling.RunMeasurements.Measure;
import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.pipeline.sections.EngineSettings.Policy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What shared queues save as queries multiply, and what it then costs to schedule them. All runs have one worker. */
@Command(name = "sharing", description = "Many queries on one stream: a shared queue against a copy for each.")
public final class SharingExperiment implements Callable<Integer> {
    /** With so few rows in an entry, scheduling is most of the work. */
    private static final int SMALL_ENTRY_ROWS = 10;

    private static final int SMALL_ENTRIES = 200;

    @Option(names = "--queries", split = ",")
    private List<Integer> queryCounts = List.of(1, 10, 1_000);

    @Option(names = "--scale", description = "The TPC-H scale factor.")
    private double scale = 0.01;

    @Option(names = "--runs")
    private int runs = 5;

    @Override
    public Integer call() throws IOException, InterruptedException {
        System.out.println(sharedAgainstCopied());
        System.out.println(smallEntries());
        return 0;
    }

    private MarkdownTable sharedAgainstCopied() throws IOException, InterruptedException {
        List<List<WorkloadTrial>> pairs = new ArrayList<>();
        for (int count : queryCounts) {
            pairs.add(
                    List.of(unbudgeted(PartTotalQueries.sharing(count)), unbudgeted(PartTotalQueries.copying(count))));
        }
        measure(pairs);
        MarkdownTable table = new MarkdownTable("queries", "queues", "time, ms", "mean, MiB", "peak, MiB");
        for (int i = 0; i < pairs.size(); i++) {
            table.add(row(queryCounts.get(i), "shared", pairs.get(i).get(0).measurements()));
            table.add(row(queryCounts.get(i), "a copy each", pairs.get(i).get(1).measurements()));
        }
        return table;
    }

    private MarkdownTable smallEntries() throws IOException, InterruptedException {
        List<List<WorkloadTrial>> rivals = new ArrayList<>();
        for (int count : queryCounts) {
            Workload workload =
                    read(PartTotalQueries.sharing(count), SMALL_ENTRY_ROWS).firstEntries(SMALL_ENTRIES);
            rivals.add(Stream.of(Policy.values())
                    .map(policy -> new WorkloadTrial(workload, EngineSetup.ONE_WORKER.settings(policy)))
                    .toList());
        }
        measure(rivals);
        MarkdownTable table = new MarkdownTable("queries", "round-robin, ms", "minimum-cost, ms", "minimum-memory, ms");
        for (int i = 0; i < rivals.size(); i++) {
            List<Object> cells = new ArrayList<>(List.of(queryCounts.get(i)));
            rivals.get(i)
                    .forEach(trial ->
                            cells.add(trial.measurements().of(Measure.TIME).format("%,.1f")));
            table.add(cells);
        }
        return table;
    }

    /** Warms all up first, since the smallest are too short to warm themselves. */
    private void measure(List<List<WorkloadTrial>> groups) throws InterruptedException {
        for (List<WorkloadTrial> rivals : groups) {
            for (WorkloadTrial trial : rivals) {
                trial.warmUp();
            }
        }
        for (List<WorkloadTrial> rivals : groups) {
            WorkloadTrial.interleave(rivals, runs);
        }
    }

    private WorkloadTrial unbudgeted(Plan plan) throws IOException {
        EngineSettings defaults = EngineSettings.DEFAULTS;
        return new WorkloadTrial(
                read(plan, EngineSetup.ONE_WORKER.entryRows),
                new EngineSettings(Policy.ROUND_ROBIN, 1, defaults.packSize(), defaults.timeSlot(), Long.MAX_VALUE));
    }

    private Workload read(Plan plan, int entryRows) throws IOException {
        return Workload.read(plan, table -> TpchFiles.of(table, scale), entryRows);
    }

    private static List<Object> row(int queries, String queues, RunMeasurements measurements) {
        return List.of(
                queries,
                queues,
                measurements.of(Measure.TIME).format("%,.1f"),
                measurements.of(Measure.MEAN_MEMORY).format("%.2f"),
                measurements.of(Measure.PEAK_MEMORY).format("%.2f"));
    }
}
