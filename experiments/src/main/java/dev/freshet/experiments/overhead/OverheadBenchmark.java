package dev.freshet.experiments.overhead;

import dev.freshet.cli.Freshet;
import dev.freshet.experiments.rig.DaemonProcess;
import dev.freshet.experiments.rig.PollingWait;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.testing.Ports;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Flat out, nothing else runs: a service on the same cores would be measured too. At the paper's pace, the service and
 * the agent are at work. A paced run takes as long with capture as without, so its figure is the time inside our calls.
 */
@Command(name = "overhead", description = "What the C library and the Java client cost a program on Berkeley DB.")
public final class OverheadBenchmark implements Callable<Integer> {
    private static final int ALLOCATION_RUNS = 5;

    enum Part {
        C_FLAT_OUT,
        JAVA_FLAT_OUT,
        ALLOCATION,
        C_PACED,
        JAVA_PACED
    }

    @Option(names = "--parts", split = ",", description = "Any of: ${COMPLETION-CANDIDATES}.")
    private List<Part> parts = List.of(Part.values());

    @Option(names = "--items", split = ",", description = "The keys in the store. Paced runs take the first.")
    private List<Integer> items = List.of(1_000, 100_000);

    @Option(names = "--rows", description = "In a flat-out run.")
    private int rows = 300_000;

    @Option(names = "--pairs", description = "Of flat-out runs.")
    private int pairs = 11;

    @Option(
            names = "--turns",
            description = "Pairs of short flat-out turns, which the Java program takes instead of runs.")
    private int turns = 400;

    @Option(
            names = "--linger",
            description = "The Java client's, in milliseconds, for flat-out turns. Default: its own.")
    private @Nullable Integer linger;

    @Option(names = "--seconds", description = "Of a paced run.")
    private int seconds = 5;

    @Option(names = "--paced-pairs")
    private int pacedPairs = 3;

    @Override
    public Integer call() throws Exception {
        OverheadSamples figures = new OverheadSamples();
        String address = "127.0.0.1:" + Ports.free();
        try (Workspace workspace = new Workspace()) {
            CProgram c = new CProgram(workspace);
            JavaTrials java = new JavaTrials(workspace, address);
            for (int size : items) {
                if (parts.contains(Part.C_FLAT_OUT)) {
                    c.flatOut(size, rows, pairs, figures);
                }
                if (parts.contains(Part.JAVA_FLAT_OUT)) {
                    java.flatOut(size, turns, linger, figures);
                }
            }
            if (parts.contains(Part.ALLOCATION)) {
                java.allocation(rows, ALLOCATION_RUNS, false, figures);
            }
            if (parts.contains(Part.C_PACED) || parts.contains(Part.JAVA_PACED) || parts.contains(Part.ALLOCATION)) {
                withService(workspace, address, c, java, figures);
            }
        }
        System.out.print(figures);
        return 0;
    }

    private void withService(Workspace workspace, String address, CProgram c, JavaTrials java, OverheadSamples figures)
            throws Exception {
        try (DaemonProcess service =
                new DaemonProcess(freshet(workspace, c, "run", "--listen", address), workspace.resolve("run.out"))) {
            service.awaitReady();
            if (parts.contains(Part.C_PACED)) {
                try (DaemonProcess agent = new DaemonProcess(
                        freshet(workspace, c, "agent", "--to", address), workspace.resolve("agent.out"))) {
                    agent.awaitReady();
                    c.paced(items.get(0), seconds, new OverheadSamples());
                    for (int pair = 0; pair < pacedPairs; pair++) {
                        c.paced(items.get(0), seconds, figures);
                    }
                    awaitMovements(workspace, c, (pacedPairs + 1) * seconds * RowPacer.ROWS_PER_SECOND);
                }
            }
            if (parts.contains(Part.JAVA_PACED)) {
                java.paced(items.get(0), seconds, pacedPairs, figures);
            }
            if (parts.contains(Part.ALLOCATION)) {
                java.allocation(rows, ALLOCATION_RUNS, true, figures);
            }
        }
    }

    /** Capture that lost rows would be cheap. */
    private static void awaitMovements(Workspace workspace, CProgram c, int expected) throws Exception {
        PollingWait.await(expected + " movements in the warehouse", Duration.ofMinutes(1), () -> {
            workspace.time(freshet(workspace, c, "sql", "select sum(movements) from from_c", "--format", "csv"));
            return Files.readAllLines(workspace.resolve("output.txt")).contains(Integer.toString(expected));
        });
    }

    private static ProcessBuilder freshet(Workspace workspace, CProgram c, String command, String... options) {
        List<String> words = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + workspace.resolve("."),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Freshet.class.getName(),
                command,
                Workspace.checkout("experiments/pipelines/overhead.yaml").toString(),
                "--data-dir",
                workspace.resolve("data").toString()));
        words.addAll(List.of(options));
        ProcessBuilder process = new ProcessBuilder(words).redirectErrorStream(true);
        process.environment().put("SPOOL", c.spool().toString());
        return process;
    }
}
