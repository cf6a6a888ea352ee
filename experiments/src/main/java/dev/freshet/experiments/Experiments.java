package dev.freshet.experiments;

import dev.freshet.experiments.batch.BatchBenchmark;
import dev.freshet.experiments.batch.JsonArrayExperiment;
import dev.freshet.experiments.batch.JsonBenchmark;
import dev.freshet.experiments.batch.SpillExperiment;
import dev.freshet.experiments.bounds.BoundsExperiment;
import dev.freshet.experiments.chaos.ChaosExperiment;
import dev.freshet.experiments.chaos.FailoverExperiment;
import dev.freshet.experiments.forecast.ForecastExperiment;
import dev.freshet.experiments.forecast.MeterCostExperiment;
import dev.freshet.experiments.lazy.LazyBenchmark;
import dev.freshet.experiments.load.LoadBenchmark;
import dev.freshet.experiments.overhead.OverheadBenchmark;
import dev.freshet.experiments.paper.PaperExperiment;
import dev.freshet.experiments.scheduling.PolicyExperiment;
import dev.freshet.experiments.scheduling.SharingExperiment;
import dev.freshet.experiments.scheduling.TimeSlotExperiment;
import dev.freshet.experiments.speed.ClusterBenchmark;
import dev.freshet.experiments.speed.SpeedBenchmark;
import dev.freshet.experiments.updates.LivePolicies;
import dev.freshet.experiments.updates.SchedulingCost;
import dev.freshet.experiments.updates.SimulatedPolicies;
import dev.freshet.experiments.updates.UrgentBesideSlow;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code experiments/run}. */
@Command(
        name = "experiments/run",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        scope = ScopeType.INHERIT,
        subcommands = {
            SpeedBenchmark.class,
            ClusterBenchmark.class,
            FailoverExperiment.class,
            PaperExperiment.class,
            LoadBenchmark.class,
            OverheadBenchmark.class,
            ChaosExperiment.class,
            BoundsExperiment.class,
            PolicyExperiment.class,
            SharingExperiment.class,
            TimeSlotExperiment.class,
            BatchBenchmark.class,
            SpillExperiment.class,
            JsonBenchmark.class,
            JsonArrayExperiment.class,
            SimulatedPolicies.class,
            LivePolicies.class,
            UrgentBesideSlow.class,
            SchedulingCost.class,
            LazyBenchmark.class,
            ForecastExperiment.class,
            MeterCostExperiment.class,
        })
public final class Experiments {
    private Experiments() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Experiments())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }
}
