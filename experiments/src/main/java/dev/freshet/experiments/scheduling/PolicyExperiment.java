package dev.freshet.experiments.scheduling;

import dev.freshet.experiments.rig.TpchFiles;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.experiments.scheduling.PolicyReport.Point;
import dev.freshet.experiments.scheduling.PolicyReport.Result;
import dev.freshet.pipeline.sections.EngineSettings.Policy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Chapter 5 of the thesis: each workflow under each policy, over the size of its input and over its selectivity. */
@Command(name = "policies", description = "Time and queue memory of the scheduling policies on six TPC-H workflows.")
public final class PolicyExperiment implements Callable<Integer> {
    @Option(names = "--workflows", split = ",")
    private List<WorkflowShape> workflows = List.of(WorkflowShape.values());

    @Option(names = "--scales", split = ",", description = "TPC-H scale factors, each run at the first selectivity.")
    private List<Double> scales = List.of(0.01, 0.03, 0.05);

    @Option(names = "--selectivities", split = ",", description = "Each is run at the middle scale.")
    private List<Double> selectivities = List.of(0.5, 0.8, 1.0);

    @Option(names = "--runs")
    private int runs = 3;

    @Option(names = "--charts", description = "The folder for the charts.")
    private Path charts = Workspace.checkout("docs/charts");

    @Override
    public Integer call() throws IOException, InterruptedException {
        Point centre = new Point(scales.get(scales.size() / 2), selectivities.get(0));
        Set<Point> points = new LinkedHashSet<>();
        scales.forEach(scale -> points.add(new Point(scale, centre.selectivity())));
        selectivities.forEach(selectivity -> points.add(new Point(centre.scale(), selectivity)));

        List<Result> results = new ArrayList<>();
        for (WorkflowShape workflow : workflows) {
            System.err.println("measuring " + workflow);
            for (EngineSetup setup : EngineSetup.values()) {
                for (WorkloadTrial trial : trials(workflow, setup, centre).values()) {
                    trial.warmUp();
                }
                for (Point point : points) {
                    Map<Policy, WorkloadTrial> trials = trials(workflow, setup, point);
                    WorkloadTrial.interleave(trials.values(), runs);
                    trials.forEach((policy, trial) ->
                            results.add(new Result(workflow, setup, point, policy, trial.measurements())));
                }
            }
        }
        PolicyReport report = new PolicyReport(results, centre);
        System.out.println(report.everyPoint());
        System.out.println(report.summary());
        for (WorkflowShape workflow : workflows) {
            report.overSize(workflow).write(charts.resolve(workflow + "-size.svg"));
            report.overSelectivity(workflow).write(charts.resolve(workflow + "-selectivity.svg"));
        }
        return 0;
    }

    private Map<Policy, WorkloadTrial> trials(WorkflowShape workflow, EngineSetup setup, Point point)
            throws IOException {
        Workload workload = Workload.read(
                workflow.plan(point.selectivity()), table -> TpchFiles.of(table, point.scale()), setup.entryRows);
        Map<Policy, WorkloadTrial> trials = new EnumMap<>(Policy.class);
        for (Policy policy : Policy.values()) {
            trials.put(policy, new WorkloadTrial(workload, setup.settings(policy)));
        }
        return trials;
    }
}
