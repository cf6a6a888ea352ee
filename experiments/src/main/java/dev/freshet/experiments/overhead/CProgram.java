package dev.freshet.experiments.overhead;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.freshet.experiments.rig.Workspace;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The Berkeley DB example, as it was and with its three calls. */
final class CProgram {
    private final Workspace workspace;

    CProgram(Workspace workspace) throws IOException, InterruptedException {
        this.workspace = workspace;
        Path library = Workspace.checkout("source-flow-regulator/src/main/c");
        Path folder = workspace.resolve(".");
        Toolchain.run(folder, "", Workspace.checkout("examples/berkeley-db/build"));
        Toolchain.run(
                folder,
                "",
                "cc",
                "-std=c99",
                "-O2",
                "-o",
                "stock-timed",
                "-I",
                library,
                "stock-captured.c",
                library.resolve("freshet.c"),
                Workspace.checkout("experiments/src/main/c/stopwatch.c"),
                "-Wl,--wrap=freshet_put,--wrap=freshet_commit",
                "-ldb");
    }

    /** Where the paced runs spool. */
    Path spool() {
        return workspace.resolve("stock-timed.run/spool/stock");
    }

    /** Whole processes in pairs, which take turns to go first. */
    void flatOut(int items, int rows, int pairs, OverheadSamples figures) throws IOException, InterruptedException {
        Random random = new Random(items);
        List<String> movements = IntStream.range(0, rows)
                .mapToObj(row -> movement(random, items))
                .toList();
        Path input = Files.write(workspace.resolve("movements.txt"), movements);
        for (int pair = 0; pair < pairs; pair++) {
            double before = pair % 2 == 0 ? time("stock-plain", input) : 0;
            double captured = time("stock", input);
            double plain = pair % 2 == 0 ? before : time("stock-plain", input);
            figures.addFlatOut("C, flat out, " + items + " items", rows, plain, captured);
        }
    }

    /** Both programs run side by side, and get each row at the same moment. */
    void paced(int items, int seconds, OverheadSamples figures) throws IOException, InterruptedException {
        Process plain = startTimed("stock-plain");
        Process captured = startTimed("stock-timed");
        Random random = new Random(items);
        RowPacer pace = new RowPacer();
        for (int row = 0; row < seconds * RowPacer.ROWS_PER_SECOND; row++) {
            byte[] line = (movement(random, items) + "\n").getBytes(US_ASCII);
            pace.awaitNextRow();
            for (Process process : row % 2 == 0 ? List.of(plain, captured) : List.of(captured, plain)) {
                process.getOutputStream().write(line);
                process.getOutputStream().flush();
            }
        }
        List<Double> without = finish(plain);
        List<Double> with = finish(captured);
        figures.addPaced("C", seconds, with.get(0) / 1e9, with.get(1) + with.get(2) - without.get(0) - without.get(1));
    }

    private double time(String program, Path input) throws IOException, InterruptedException {
        Path folder = Files.createDirectories(workspace.resolve("flat-out"));
        double seconds = workspace.time(
                new ProcessBuilder("../" + program).directory(folder.toFile()).redirectInput(input.toFile()));
        DurableFiles.deleteTree(folder);
        return seconds;
    }

    /** It ends by printing its processor time: in its own code, and in the kernel. */
    private Process startTimed(String program) throws IOException {
        ProcessBuilder command = new ProcessBuilder("bash", "-c", "TIMEFORMAT='%U %S'; time ../" + program);
        command.environment().put("LC_ALL", "C");
        return command.directory(Files.createDirectories(workspace.resolve(program + ".run"))
                        .toFile())
                .redirectErrorStream(true)
                .start();
    }

    private static List<Double> finish(Process process) throws IOException, InterruptedException {
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), US_ASCII);
        if (process.waitFor() != 0) {
            throw new IllegalStateException("the program failed: " + output);
        }
        return List.of(output.strip().split("\\s+", -1)).stream()
                .map(Double::valueOf)
                .toList();
    }

    private static String movement(Random random, int items) {
        int id = random.nextInt(items);
        return id + " " + random.nextInt(-5, 10) + " Item number " + id;
    }
}
