package dev.freshet.experiments.scheduling;

import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.experiments.rig.TpchFiles;
import dev.freshet.experiments.scheduling.RunMeasurements.Measure;
import dev.freshet.pipeline.sections.EngineSettings.Policy;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Section 5.4.3 of the thesis, which tunes the time slot on a line and on the butterfly. */
@Command(name = "time-slots", description = "Time and queue memory of minimum-memory over the length of its time slot.")
public final class TimeSlotExperiment implements Callable<Integer> {
    private static final double SELECTIVITY = 0.5;

    @Option(names = "--slots", split = ",", description = "In microseconds.")
    private List<Long> slotsMicros = List.of(100L, 1_000L, 5_000L, 70_000L);

    @Option(names = "--scale", description = "The TPC-H scale factor.")
    private double scale = 0.05;

    @Option(names = "--runs")
    private int runs = 5;

    @Override
    public Integer call() throws IOException, InterruptedException {
        MarkdownTable table = new MarkdownTable("workflow", "setup", "slot, ms", "time, ms", "mean, MiB", "peak, MiB");
        for (WorkflowShape workflow : List.of(WorkflowShape.LINE, WorkflowShape.BUTTERFLY)) {
            for (EngineSetup setup : List.of(EngineSetup.TWO_WORKERS, EngineSetup.THESIS)) {
                measure(workflow, setup)
                        .forEach((micros, trial) -> table.add(List.of(
                                workflow,
                                setup,
                                micros / 1e3,
                                trial.measurements().of(Measure.TIME).format("%,.0f"),
                                trial.measurements().of(Measure.MEAN_MEMORY).format("%.1f"),
                                trial.measurements().of(Measure.PEAK_MEMORY).format("%.1f"))));
            }
        }
        System.out.println(table);
        return 0;
    }

    private Map<Long, WorkloadTrial> measure(WorkflowShape workflow, EngineSetup setup)
            throws IOException, InterruptedException {
        Workload workload =
                Workload.read(workflow.plan(SELECTIVITY), table -> TpchFiles.of(table, scale), setup.entryRows);
        Map<Long, WorkloadTrial> trials = new LinkedHashMap<>();
        for (long micros : slotsMicros) {
            WorkloadTrial trial = new WorkloadTrial(
                    workload, setup.settings(Policy.MINIMUM_MEMORY, Duration.of(micros, ChronoUnit.MICROS)));
            trial.warmUp();
            trials.put(micros, trial);
        }
        WorkloadTrial.interleave(trials.values(), runs);
        return trials;
    }
}
