package dev.freshet.experiments.forecast;

import dev.freshet.experiments.rig.TunedMysql;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.testing.ServerProcess;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.management.JMException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Fits at one load and predicts the others. No turn is both fitted on and scored. */
@Command(name = "forecast", description = "How wrong freshet predict is, on MySQL. Run it once for each flow.")
public final class ForecastExperiment implements Callable<Integer> {
    static final int FITTED_PERCENT = 40;
    static final List<Integer> SCORED_PERCENTS = List.of(10, 25, 55, 70);

    @Option(names = "--flow", description = "${COMPLETION-CANDIDATES}. Without one, it only reports on earlier runs.")
    private @Nullable FlowShape shape;

    @Option(names = "--rounds")
    private int rounds = 28;

    @Option(names = "--seconds", description = "The length of a turn.")
    private double seconds = 0.6;

    @Option(names = "--warm-up", description = "In seconds.")
    private double warmUp = 8;

    @Option(
            names = "--results",
            description =
                    "The folder for the measurements. Of several, it measures into the last and scores all as one.")
    private List<Path> results = List.of(Path.of("experiments/target/forecast"));

    @Option(names = "--chart", description = "An SVG file to write.")
    private @Nullable Path chart;

    @Override
    public Integer call() throws IOException, InterruptedException, JMException {
        if (shape != null) {
            measure(shape);
        }
        PredictionScores scores = PredictionScores.of(results);
        System.out.print(new AccuracyReport(scores).tables());
        if (chart != null) {
            new AccuracyReport(scores).chart().write(chart);
        }
        return 0;
    }

    private void measure(FlowShape flow) throws IOException, InterruptedException, JMException {
        try (Workspace workspace = new Workspace();
                ServerProcess mysql = TunedMysql.start();
                TestDatabase database = mysql.server().newDatabase();
                ForecastDeployment site = ForecastDeployment.start(
                        flow.plan(), database.url(), Files.createDirectory(workspace.resolve("data")))) {
            site.findCapacity();
            for (ArrivalPattern arrivals : ArrivalPattern.values()) {
                var unused = site.run(arrivals, 0.3 * site.recentCapacity(), warmUp / 2);
                var unusedOverload = site.overload(arrivals, seconds);
            }
            JitSwitch.rest(workspace.resolve("directives.json"));
            for (ArrivalPattern arrivals : ArrivalPattern.values()) {
                var unused = site.overload(arrivals, seconds);
            }
            OutsideCpuTime neighbours = new OutsideCpuTime();
            List<InterleavedLoads> all = Stream.of(ArrivalPattern.values())
                    .map(arrivals -> new InterleavedLoads(site, arrivals, seconds))
                    .toList();
            for (int round = 0; round < rounds; round++) {
                for (InterleavedLoads turns : all) {
                    turns.takeRound();
                }
            }
            System.err.printf(Locale.ROOT, "%s: others took %.2f cores%n", flow, neighbours.coresTaken());
            for (InterleavedLoads turns : all) {
                new ForecastResults(results.get(results.size() - 1), flow, turns.arrivals()).save(turns);
            }
        }
    }
}
