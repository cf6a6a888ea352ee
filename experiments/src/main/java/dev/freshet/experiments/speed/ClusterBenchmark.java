package dev.freshet.experiments.speed;

import dev.freshet.experiments.rig.FlinkCluster;
import dev.freshet.experiments.rig.MeasuredFigures;
import dev.freshet.experiments.rig.PollingWait;
import dev.freshet.experiments.rig.TpchFiles;
import dev.freshet.experiments.rig.TunedMysql;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.testing.ServerProcess;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "flink-speed",
        description = "Freshet's Flink job beside Flink SQL, in turns on one cluster of three processes.")
public final class ClusterBenchmark implements Callable<Integer> {
    private static final double SCALE = 0.2;
    private static final double WARM_UP_SHARE = 0.1;
    private static final int CHANGES = 2_000_000;

    enum Work {
        LINEITEM(List.of("lineitem", "by_status", "by_day"), "lineitem-source", "lineitem"),
        UPDATES(List.of("fact_order", "by_region"), "updates");

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> tables;

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> scripts;

        Work(List<String> tables, String... scripts) {
            this.tables = tables;
            this.scripts = Stream.concat(Stream.of("tuning", "cluster"), Stream.of(scripts))
                    .toList();
        }

        String pipeline() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private record Times(double ours, double theirs) {}

    @Parameters(paramLabel = "WORK", arity = "0..*", description = "lineitem or updates.")
    private List<Work> works = List.of(Work.values());

    @Option(names = "--runs")
    private int runs = 3;

    @Option(names = "--size", description = "The share of each work's full size to run.")
    private double size = 1;

    @Override
    public Integer call() throws Exception {
        MeasuredFigures figures = new MeasuredFigures();
        try (ServerProcess mysql = TunedMysql.start();
                FlinkCluster cluster = new FlinkCluster(1);
                PeerProcess peer = new PeerProcess()) {
            for (Work work : works) {
                try (Workspace workspace = new Workspace()) {
                    round(work, files(work, size * WARM_UP_SHARE, workspace), mysql, cluster, peer);
                    Map<String, Path> files = files(work, size, workspace);
                    long rows = rowsOf(files.values());
                    for (int run = 0; run < runs; run++) {
                        Times times = round(work, files, mysql, cluster, peer);
                        figures.rate(work.pipeline(), "Freshet", rows, times.ours());
                        figures.rate(work.pipeline(), "Flink SQL", rows, times.theirs());
                        figures.add(work.pipeline(), "times Flink SQL's rate", times.theirs() / times.ours());
                    }
                }
            }
        }
        System.out.print(figures);
        return 0;
    }

    private static Map<String, Path> files(Work work, double share, Workspace workspace) throws IOException {
        return work == Work.LINEITEM
                ? Map.of("lineitem", TpchFiles.of("lineitem", SCALE * share))
                : new TreeMap<>(Map.of(
                        "customers", UpdateContest.customers(workspace), "orders", UpdateContest.orders(workspace, (int)
                                (CHANGES * share))));
    }

    /** Each loads the files into empty tables, which must then agree. */
    private static Times round(
            Work work, Map<String, Path> files, ServerProcess mysql, FlinkCluster cluster, PeerProcess peer)
            throws Exception {
        try (TestDatabase ours = mysql.server().newDatabase();
                TestDatabase theirs = mysql.server().newDatabase();
                Workspace workspace = new Workspace()) {
            Path pipeline = Workspace.checkout("experiments/pipelines/" + work.pipeline() + ".yaml");
            List<Object> run = new ArrayList<>(
                    List.of("run", "-p", 2, FlinkCluster.jobJar(), pipeline, "--warehouse", ours.url()));
            Map<String, Object> variables =
                    new HashMap<>(Map.of("jdbc", PeerProcess.sinkOptions(theirs), "port", cluster.restPort()));
            for (Map.Entry<String, Path> file : files.entrySet()) {
                run.add(file.getKey() + "=" + file.getValue());
                variables.put(file.getKey(), PeerProcess.withoutHeader(file.getValue(), workspace));
            }
            cluster.flink(run.toArray());
            double ourSeconds = secondsOfLatestJob(cluster);
            work.tables.forEach(
                    table -> theirs.execute("create table " + table + " like " + ours.name() + "." + table));
            peer.start(variables, work.scripts.toArray(String[]::new));
            peer.awaitEnd();
            for (String table : work.tables) {
                if (!WarmServices.checksum(ours, table).equals(WarmServices.checksum(theirs, table))) {
                    throw new IllegalStateException("Freshet and Flink SQL disagree on " + table);
                }
            }
            return new Times(ourSeconds, secondsOfLatestJob(cluster));
        }
    }

    /** By the JobManager's clock, from the job's submission to its end. */
    private static double secondsOfLatestJob(FlinkCluster cluster) throws Exception {
        PollingWait.await(
                "the job's end",
                Duration.ofMinutes(1),
                () -> cluster.latestJob().path("state").asText().equals("FINISHED"));
        return cluster.latestJob().path("duration").asLong() / 1e3;
    }

    private static long rowsOf(Collection<Path> files) throws IOException {
        long rows = 0;
        for (Path file : files) {
            try (Stream<String> lines = Files.lines(file)) {
                rows += lines.count() - 1;
            }
        }
        return rows;
    }
}
