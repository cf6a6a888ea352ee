package dev.freshet.experiments.lazy;

import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.experiments.rig.RunSamples;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.lazy.LazyRepository;
import dev.freshet.lazy.LazySettings;
import dev.freshet.lazy.QueryReport;
import dev.freshet.lazy.mseed.MiniSeedFormat;
import dev.freshet.lazy.text.TextFileFormat;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Times whole {@code freshet lazy} processes, lazily and eagerly in turn, and fails if their answers differ. A cold start
 * has an empty data folder; the archive itself is in the system's page cache. Since a process's start hides most of a
 * repeated query's time, that is also measured within one process.
 */
@Command(name = "lazy", description = "The Lazy ETL paper's queries on a generated archive, lazily and eagerly.")
public final class LazyBenchmark implements Callable<Integer> {
    private record Query(String name, String sql) {}

    private static final long DEFAULT_LIMIT_BYTES = 1L << 30;

    /** What the launcher gives a lazy query. It would slow the eager load, but a repeated eager query gains by it. */
    private static final String FOR_A_SHORT_RUN = "-XX:TieredStopAtLevel=1";

    private static final int WARM_UPS = 5;
    private static final List<Query> QUERIES = List.of(
            new Query("short-term average", """
                    select avg(D.sample_value) as average from mseed.dataview
                    where F.station = 'ISK' and F.channel = 'BHE'
                      and R.start_time > '2010-01-12T00:00:00.000' and R.start_time < '2010-01-12T23:59:59.999'
                      and D.sample_time > '2010-01-12T22:15:00.000' and D.sample_time < '2010-01-12T22:15:02.000'"""), new Query("amplitudes by station", """
                    select F.station, min(D.sample_value) as least, max(D.sample_value) as greatest from mseed.dataview
                    where F.network = 'NL' and F.channel = 'BHZ' group by F.station order by 1"""), new Query("STA/LTA", """
                    select station, round(max(sta / nullif(lta, 0)), 6) as peak from (
                      select station,
                        avg(abs(sample_value)) over (partition by station order by sample_time range interval 2 second preceding) as sta,
                        avg(abs(sample_value)) over (partition by station order by sample_time range interval 15 second preceding) as lta
                      from mseed.dataview
                      where network = 'NL' and channel = 'BHZ' and sample_time >= '2010-01-12' and sample_time < '2010-01-13')
                    group by station order by 1"""));

    @Option(names = "--files")
    private int files = 5_000;

    @Option(names = "--samples", description = "In each file, at 40 a second.")
    private int samples = 40_000;

    @Option(names = "--record-bytes")
    private int recordBytes = 4_096;

    @Option(names = "--loads", description = "How often to load eagerly from a cold start.")
    private int loads = 3;

    @Option(names = "--runs", description = "How often to take each other figure.")
    private int runs = 5;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Workspace workspace = new Workspace()) {
            SeismicArchive.write(workspace.resolve("archive"), files, samples, recordBytes);
            // The system would otherwise be writing the archive out during the first runs.
            workspace.time(new ProcessBuilder("sync"));
            RunSamples coldEager = new RunSamples();
            for (int load = 0; load < loads; load++) {
                DurableFiles.deleteTree(workspace.resolve("eager"));
                coldEager.add(time(QUERIES.get(0), "eager", "", workspace));
            }
            System.out.println(
                    "An eager load and the first query, from a cold start, s: " + coldEager.format("%.1f") + "\n");
            MarkdownTable processes = new MarkdownTable(
                    "query", "cold, lazy, s", "times sooner", "repeated, lazy, s", "repeated, eager, s", "ratio");
            MarkdownTable within = new MarkdownTable(
                    "query",
                    "files",
                    "repeated, lazy, ms",
                    "repeated, eager, ms",
                    "ratio",
                    "eager less its look at the files, ms");
            for (Query query : QUERIES) {
                processes.add(asProcesses(query, coldEager.median(), workspace));
                within.add(withinOneProcess(query, workspace));
            }
            System.out.println(processes + "\n" + within);
        }
        return 0;
    }

    private List<String> asProcesses(Query query, double coldEagerSeconds, Workspace workspace)
            throws IOException, InterruptedException {
        RunSamples cold = new RunSamples();
        RunSamples sooner = new RunSamples();
        RunSamples lazy = new RunSamples();
        RunSamples eager = new RunSamples();
        for (int run = 0; run < runs; run++) {
            DurableFiles.deleteTree(workspace.resolve("lazy"));
            double coldSeconds = time(query, "lazy", "", workspace);
            String first = lastOutput(workspace);
            cold.add(coldSeconds);
            sooner.add(coldEagerSeconds / coldSeconds);
            lazy.add(time(query, "lazy", "", workspace));
            String repeated = lastOutput(workspace);
            eager.add(time(query, "eager", FOR_A_SHORT_RUN, workspace));
            String expected = lastOutput(workspace);
            if (!first.equals(expected) || !repeated.equals(expected) || !expected.matches("(?s).*\\d.*")) {
                throw new IllegalStateException(
                        query.name() + ": the answers differ, or are empty:\n" + first + repeated + expected);
            }
        }
        return List.of(
                query.name(),
                cold.format("%.2f"),
                sooner.format("%.0f"),
                lazy.format("%.2f"),
                eager.format("%.2f"),
                ratio(lazy, eager));
    }

    private List<String> withinOneProcess(Query query, Workspace workspace) {
        RunSamples lazyMillis = new RunSamples();
        RunSamples eagerMillis = new RunSamples();
        RunSamples bareMillis = new RunSamples();
        int touched = 0;
        try (LazyRepository lazy = open("lazy", workspace);
                LazyRepository eager = open("eager", workspace)) {
            for (int run = -WARM_UPS; run < 3 * runs; run++) {
                QueryReport ofLazy = drain(lazy, query);
                QueryReport ofEager = drain(eager, query);
                touched = ofLazy.touched().size();
                if (run >= 0) {
                    lazyMillis.add(millis(ofLazy.log()));
                    eagerMillis.add(millis(ofEager.log()));
                    bareMillis.add(millis(ofEager.log().subList(1, ofEager.log().size())));
                }
            }
        }
        return List.of(
                query.name(),
                String.valueOf(touched),
                lazyMillis.format("%.0f"),
                eagerMillis.format("%.0f"),
                ratio(lazyMillis, eagerMillis),
                bareMillis.format("%.0f"));
    }

    private static double time(Query query, String way, String javaOptions, Workspace workspace)
            throws IOException, InterruptedException {
        List<String> arguments =
                new ArrayList<>(List.of("lazy", "archive", query.sql(), "--data-dir", way, "--format", "csv"));
        if (way.equals("eager")) {
            arguments.add("--eager");
        }
        return workspace.time(workspace.freshet(javaOptions, arguments.toArray()));
    }

    private static String lastOutput(Workspace workspace) throws IOException {
        return Files.readString(workspace.resolve("output.txt"));
    }

    private static LazyRepository open(String way, Workspace workspace) {
        return LazyRepository.open(new LazySettings(
                workspace.resolve("archive"),
                workspace.resolve(way),
                // With other formats than the command's, the store would be made anew.
                List.of(
                        new MiniSeedFormat(),
                        TextFileFormat.csv(TextFileFormat.ALL_ROWS, null),
                        TextFileFormat.jsonLines(TextFileFormat.ALL_ROWS, null)),
                Map.of(),
                DEFAULT_LIMIT_BYTES,
                DEFAULT_LIMIT_BYTES,
                way.equals("eager")));
    }

    private static QueryReport drain(LazyRepository repository, Query query) {
        return repository.query(query.sql(), false, rows -> {
            while (rows.next()) {
                rows.getObject(1);
            }
        });
    }

    private static double millis(List<QueryReport.Step> steps) {
        return steps.stream().mapToLong(step -> step.took().toNanos()).sum() / 1e6;
    }

    private static String ratio(RunSamples lazy, RunSamples eager) {
        return String.format(Locale.ROOT, "%.2f", lazy.median() / eager.median());
    }
}
