package dev.freshet.experiments.updates;

import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.experiments.rig.RunSamples;
import dev.freshet.pipeline.sections.UpdateSettings;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The simulation's own work is counted with the scheduler's, so the figure is an upper bound on the decisions' cost. */
@Command(name = "update-cost", description = "The share of a core that scheduling many tables and views takes.")
public final class SchedulingCost implements Callable<Integer> {
    /** An overload keeps the most jobs waiting, and each decision looks at all of them. */
    private static final double LOAD = 2;

    @Option(names = "--tables", description = "Tables and views together.")
    private int size = 1_000;

    @Option(names = "--tracks")
    private int tracks = 8;

    @Option(names = "--seconds", description = "Of simulated time.")
    private int seconds = 60;

    @Option(names = "--runs")
    private int runs = 3;

    @Override
    public Integer call() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        MarkdownTable table = new MarkdownTable("tracks", "jobs a second", "% of a core");
        for (UpdateSettings.Tracks assignment : UpdateSettings.Tracks.values()) {
            UpdateSettings policy = new UpdateSettings(UpdateSettings.DEFAULTS.order(), assignment);
            RunSamples rate = new RunSamples();
            RunSamples percent = new RunSamples();
            for (int seed = 1; seed <= runs; seed++) {
                SchedulerSimulation simulation = new SchedulerSimulation(
                        RandomWarehouse.of(size, seed), tracks, LOAD, policy, Duration.ofSeconds(seconds), seed);
                long startNanos = threads.getCurrentThreadCpuTime();
                long jobs = simulation.run().jobs();
                percent.add((threads.getCurrentThreadCpuTime() - startNanos) / 1e7 / simulation.seconds());
                rate.add(jobs / simulation.seconds());
            }
            table.add(List.of(assignment, rate.format("%,.0f"), percent.format("%.2f")));
        }
        System.out.println(table);
        return 0;
    }
}
