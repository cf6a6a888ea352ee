package dev.freshet.experiments.forecast;

import dev.freshet.adsa.forecast.Fit;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.ServerProcess;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import javax.management.JMException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Fits at one load and predicts the others. A machine's speed drifts from second to second, so the loads take short
 * turns, and the turns at each load are added up. No turn is both fitted on and scored.
 */
@Command(name = "forecast", description = "How wrong freshet predict is, on MySQL. Run it once for each flow.")
public final class ForecastExperiment implements Callable<Integer> {
    static final int FITTED_PERCENT = 40;
    static final List<Integer> SCORED_PERCENTS = List.of(10, 25, 55, 70);

    private static final double CAPACITY_SECONDS = 2;
    private static final List<Integer> ROUND = List.of(FITTED_PERCENT, 10, 55, FITTED_PERCENT, 25, 70, FITTED_PERCENT);
    private static final String[] SERVER_OPTIONS = {
        "--local-infile=ON", "--skip-log-bin", "--innodb-buffer-pool-size=2G", "--innodb-redo-log-capacity=2G"
    };

    private record Series(Arrivals arrivals, double firstCapacity, Map<Integer, List<Fit>> turns) {}

    @Option(names = "--flow", description = "${COMPLETION-CANDIDATES}. Without one, it only reports on earlier runs.")
    private @Nullable Shape shape;

    @Option(names = "--rounds")
    private int rounds = 4;

    @Option(names = "--seconds", description = "The length of a turn.")
    private double seconds = 0.8;

    @Option(names = "--warm-up", description = "In seconds.")
    private double warmUp = 10;

    @Option(names = "--results", description = "The folder for the measurements.")
    private Path results = Path.of("experiments/target/forecast");

    @Option(names = "--chart", description = "An SVG file to write.")
    private @Nullable Path chart;

    @Override
    public Integer call() throws IOException, InterruptedException, JMException {
        if (shape != null) {
            measure(shape);
        }
        Scores scores = Scores.of(results);
        System.out.print(new AccuracyReport(scores).tables());
        if (chart != null) {
            new AccuracyReport(scores).chart().write(chart);
        }
        return 0;
    }

    private void measure(Shape flow) throws IOException, InterruptedException, JMException {
        try (Workspace workspace = new Workspace();
                ServerProcess mysql = ServerProcess.start(Flavor.MYSQL, SERVER_OPTIONS);
                TestDatabase database = mysql.server().newDatabase();
                Site site = Site.start(flow.plan(), database.url(), Files.createDirectory(workspace.resolve("data")))) {
            double rough = site.roughCapacity();
            for (Arrivals arrivals : Arrivals.values()) {
                var unused = site.run(arrivals, 0.3 * rough, warmUp / 2);
            }
            Compiler.rest(workspace.resolve("directives.json"));
            List<Series> all = new ArrayList<>();
            for (Arrivals arrivals : Arrivals.values()) {
                all.add(new Series(arrivals, site.capacity(arrivals, rough, CAPACITY_SECONDS), new TreeMap<>()));
            }
            // What an overload leaves behind, in the heap and in the database, is to be over before the first turn.
            var unused = site.run(Arrivals.POISSON, 0.3 * rough, warmUp / 3);
            for (int round = 0; round < rounds; round++) {
                for (Series series : all) {
                    takeTurns(site, series);
                }
            }
            for (Series series : all) {
                double last = site.capacity(series.arrivals(), series.firstCapacity(), CAPACITY_SECONDS);
                save(series, last, new Results(results, flow, series.arrivals()));
            }
        }
    }

    private void takeTurns(Site site, Series series) throws InterruptedException {
        for (int percent : ROUND) {
            series.turns()
                    .computeIfAbsent(percent, first -> new ArrayList<>())
                    .add(site.run(series.arrivals(), series.firstCapacity() * percent / 100, seconds));
        }
    }

    private static void save(Series series, double lastCapacity, Results into) throws IOException {
        for (Map.Entry<Integer, List<Fit>> load : series.turns().entrySet()) {
            into.save(load.getKey(), Fit.sum(load.getValue()));
        }
        into.saveCapacity((series.firstCapacity() + lastCapacity) / 2);
        System.err.printf(
                Locale.ROOT,
                "%s, %s: a capacity of %,.0f rows/s before the turns, and %,.0f after%n",
                into.shape(),
                into.arrivals(),
                series.firstCapacity(),
                lastCapacity);
    }
}
