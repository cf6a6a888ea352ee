package dev.freshet.experiments.paper;

import dev.freshet.experiments.rig.TunedMysql;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.testing.ServerProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "paper", description = "The experiments of the paper on ETL queues, each with a table and a chart.")
public final class PaperExperiment implements Callable<Integer> {
    enum Name {
        BLOCKS,
        TRANSPORTS,
        CALLS,
        PLACES,
        DRAINING,
        SCENARIOS,
        SOURCES,
        READERS
    }

    @Parameters(
            paramLabel = "NAME",
            arity = "0..*",
            description = "blocks, transports, calls, places, draining, scenarios, sources or readers.")
    private List<Name> names = List.of(Name.values());

    @Option(names = "--runs")
    private int runs = 3;

    @Option(names = "--window", description = "The milliseconds that one measurement lasts.")
    private int windowMillis = 2_000;

    @Option(names = "--charts", description = "The folder for the charts.")
    private Path charts = Workspace.checkout("docs/charts");

    @Override
    public Integer call() throws Exception {
        try (ServerProcess mysql = TunedMysql.start()) {
            PaperRig lab = new PaperRig(mysql.server(), runs, Duration.ofMillis(windowMillis));
            for (Name name : names) {
                run(name, lab).publish(charts.resolve("paper-" + name.name().toLowerCase(Locale.ROOT) + ".svg"));
            }
        }
        return 0;
    }

    private static ExperimentReport run(Name name, PaperRig lab) throws Exception {
        return switch (name) {
            case BLOCKS -> SourceBlocks.run(lab);
            case TRANSPORTS -> TransportExperiment.run(lab);
            case CALLS -> ServiceCalls.run(lab);
            case PLACES -> PlacementExperiment.run(lab);
            case DRAINING -> DrainRateExperiment.run(lab);
            case SCENARIOS -> EtlScenarios.run(lab);
            case SOURCES -> ConcurrencyExperiment.sources(lab);
            case READERS -> ConcurrencyExperiment.readers(lab);
        };
    }
}
