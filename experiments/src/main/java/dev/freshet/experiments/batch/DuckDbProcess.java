package dev.freshet.experiments.batch;

import dev.freshet.experiments.rig.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** One statement of DuckDB's, in a process of its own. */
final class DuckDbProcess {
    /** The whole process also starts Java and unpacks DuckDB's library. */
    record Seconds(double process, double statement) {}

    private DuckDbProcess() {}

    static Seconds time(String statement, Workspace workspace) throws IOException, InterruptedException {
        Path timing = workspace.resolve("statement-seconds.txt");
        double process = workspace.time(new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        DuckDbProcess.class.getName(),
                        statement,
                        timing.toString())
                .redirectErrorStream(true));
        return new Seconds(process, Double.parseDouble(Files.readString(timing)));
    }

    public static void main(String[] arguments) throws IOException, SQLException {
        try (DuckDb duck = new DuckDb()) {
            long startNanos = System.nanoTime();
            duck.execute(arguments[0]);
            Files.writeString(Path.of(arguments[1]), Double.toString((System.nanoTime() - startNanos) / 1e9));
        }
    }
}
