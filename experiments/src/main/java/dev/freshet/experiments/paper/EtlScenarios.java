package dev.freshet.experiments.paper;

import dev.freshet.experiments.rig.MeasuredFigures;
import dev.freshet.experiments.rig.RowAgeProbe;
import dev.freshet.experiments.rig.RunningService;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.regulator.FlowRegulator;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Delay and throughput with ETL steps in the way. Each scenario also keeps the plain table, whose rows are watched. */
final class EtlScenarios {
    private static final List<Integer> ROWS_PER_SECOND = List.of(PaperRig.PAPER_RATE, 10_000, 40_000);
    private static final int BULK_ROWS = 300_000;
    private static final long FIRST_BULK_ID = 1_000_000_000;

    private EtlScenarios() {}

    static ExperimentReport run(PaperRig lab) throws Exception {
        ExperimentReport findings = new ExperimentReport("Delay by scenario", "rows/s");
        MeasuredFigures throughput = new MeasuredFigures();
        for (String scenario : List.of("transfer", "sum", "fork")) {
            String steps = scenario.equals("transfer") ? "" : RunningService.pipeline("scenarios/" + scenario);
            try (RunningService service = lab.service(RunningService.pipeline("ticks") + steps);
                    FlowRegulator sender = service.sender("source").open();
                    Workspace workspace = new Workspace()) {
                RowAgeProbe pulse = lab.warmPulse(service, List.of(sender));
                for (int run = 0; run < lab.runs(); run++) {
                    for (int rate : ROWS_PER_SECOND) {
                        findings.addAges(
                                scenario, rate, pulse.measure(rate, lab.window().dividedBy(2)));
                    }
                }
                pulse.requireAllRows();
                for (long run = 0; run < lab.runs(); run++) {
                    Path file = PaperRig.ticksFile(workspace, FIRST_BULK_ID + run * BULK_ROWS, BULK_ROWS);
                    throughput.rate(scenario, "flat out", BULK_ROWS, service.send(Map.of("ticks", file)));
                }
            }
        }
        System.out.println(throughput);
        return findings;
    }
}
