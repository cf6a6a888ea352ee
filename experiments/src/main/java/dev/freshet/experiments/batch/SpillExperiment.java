package dev.freshet.experiments.batch;

import static java.util.stream.Collectors.joining;

import dev.freshet.engine.plan.Plan;
import dev.freshet.experiments.rig.TpchFiles;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.spec.TableSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs jobs whose state is far larger than the heap, and checks their tables and that no other file is left. */
@Command(name = "spill", description = "freshet batch over TPC-H files of ten times its heap, checked against DuckDB.")
public final class SpillExperiment implements Callable<Integer> {
    /** Each has a pipeline in {@code pipelines/spill}, with one table. */
    enum Job {
        AGGREGATE("select l_comment, l_partkey, sum(l_quantity), max(l_shipdate), count(*) from lineitem group by all"),
        JOIN("""
                select l_orderkey, l_linenumber, l_extendedprice, l_comment, o_orderdate, o_comment
                from lineitem join orders on l_orderkey = o_orderkey"""),
        KEYED("select * from lineitem");

        final String query;

        Job(String query) {
            this.query = query;
        }
    }

    private static final long SAMPLING_MILLIS = 20;

    @Option(names = "--scale", description = "The TPC-H scale factor.")
    private double scale = 0.5;

    @Option(names = "--heap", paramLabel = "MiB")
    private int heapMebibytes = 32;

    @Option(names = "--job", split = ",", description = "Which to run: aggregate, join, keyed.")
    private List<Job> jobs = List.of(Job.values());

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        System.out.println(
                "| job | input, MiB | times the heap | rows out | seconds | peak resident, MiB | files left |");
        System.out.println("|---|---|---|---|---|---|---|");
        for (Job job : jobs) {
            try (Workspace workspace = new Workspace();
                    DuckDb duck = new DuckDb()) {
                run(job, workspace, duck);
            }
        }
        return 0;
    }

    private void run(Job job, Workspace workspace, DuckDb duck) throws IOException, InterruptedException, SQLException {
        String name = job.name().toLowerCase(Locale.ROOT);
        Path pipeline = Workspace.checkout("experiments/pipelines/spill/" + name + ".yaml");
        Plan plan = Plan.of(Pipeline.read(pipeline, Map.of()));
        Path out = workspace.resolve("out");
        List<Object> arguments = new ArrayList<>(List.of("batch", pipeline, "--out", out));
        double inputMebibytes = 0;
        for (SourceSpec source : plan.sources()) {
            Path file = TpchFiles.of(source.name(), scale);
            arguments.add(source.name() + "=" + file);
            inputMebibytes += Files.size(file) / (double) (1 << 20);
            duck.execute("create view " + source.name() + " as " + DuckDb.columnsOf(file, source.schema()));
        }
        long startNanos = System.nanoTime();
        long peakKibibytes =
                peakResidentKibibytes(workspace.freshet("-Xmx" + heapMebibytes + "m", arguments.toArray()));
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        TableSpec table = plan.tableSpecs().get(0);
        long filesLeft = countBesides(out, out.resolve(table.name() + ".csv"));
        duck.requireSameRows(out, table, job.query);
        System.out.printf(
                Locale.ROOT,
                "| %s | %.0f | %.1f | %,d | %.1f | %d | %d |%n",
                name,
                inputMebibytes,
                inputMebibytes / heapMebibytes,
                Long.parseLong(duck.value("select count(*) from (" + job.query + ")")),
                seconds,
                peakKibibytes >> 10,
                filesLeft);
    }

    /** Runs the command to a successful end, and returns the last high-water mark that Linux gave for it. */
    private static long peakResidentKibibytes(ProcessBuilder command) throws IOException, InterruptedException {
        Process process = command.start();
        Path status = Path.of("/proc", Long.toString(process.pid()), "status");
        long peak = 0;
        while (!process.waitFor(SAMPLING_MILLIS, TimeUnit.MILLISECONDS)) {
            peak = Math.max(peak, highWaterMark(status));
        }
        if (process.exitValue() != 0) {
            throw new IllegalStateException(process.inputReader().lines().collect(joining("\n")));
        }
        return peak;
    }

    private static long highWaterMark(Path status) {
        try {
            return Files.readAllLines(status).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }

    /** All else in the workspace, which is also the process's working and temporary folder. */
    private static long countBesides(Path out, Path table) throws IOException {
        Path workspace = out.getParent();
        try (Stream<Path> paths = Files.walk(workspace)) {
            return paths.filter(path -> !Set.of(workspace, out, table).contains(path))
                    .count();
        }
    }
}
