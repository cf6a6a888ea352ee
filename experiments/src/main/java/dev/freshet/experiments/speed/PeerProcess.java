package dev.freshet.experiments.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.experiments.rig.IdleWait;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.testing.TestDatabase;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The peer's process. It runs one job at a time, made of scripts from {@code experiments/flink-peer/sql}. */
final class PeerProcess implements AutoCloseable {
    private final Workspace workspace = new Workspace();
    private final Path errors = workspace.resolve("errors.txt");
    private final Process process;
    private final BufferedReader replies;

    PeerProcess() throws IOException {
        Path target = Workspace.checkout("experiments/flink-peer/target");
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx3g",
                        "-XX:+UseParallelGC",
                        "--add-opens=java.base/java.util=ALL-UNNAMED",
                        "-Djava.io.tmpdir=" + workspace.resolve(""),
                        "-cp",
                        target.resolve("classes") + File.pathSeparator + Files.readString(target.resolve("classpath")),
                        "dev.freshet.peer.FlinkPeer")
                .redirectError(errors.toFile())
                .start();
        replies = process.inputReader(UTF_8);
    }

    /** Flink's CSV format cannot skip a header. */
    static Path withoutHeader(Path file, Workspace workspace) throws IOException {
        Path copy = Files.createTempFile(workspace.resolve(""), "rows", ".csv");
        try (BufferedReader in = Files.newBufferedReader(file);
                Writer out = Files.newBufferedWriter(copy)) {
            in.readLine();
            in.transferTo(out);
        }
        return copy;
    }

    static String url(TestDatabase database) {
        return database.url() + "&rewriteBatchedStatements=true";
    }

    /** The options of a sink that is tuned for throughput. */
    static String sinkOptions(TestDatabase database) {
        return "'connector' = 'jdbc', 'url' = '" + url(database)
                + "', 'sink.buffer-flush.max-rows' = '10000', 'sink.buffer-flush.interval' = '2 s'";
    }

    /** Returns once the job runs. */
    void start(Map<String, ?> variables, String... scripts) throws IOException {
        String sql = "";
        for (String script : scripts) {
            sql += Files.readString(Workspace.checkout("experiments/flink-peer/sql/" + script + ".sql"));
        }
        for (Map.Entry<String, ?> variable : variables.entrySet()) {
            sql = sql.replace(
                    "${" + variable.getKey() + "}", variable.getValue().toString());
        }
        Path job = Files.writeString(workspace.resolve("job.sql"), sql);
        process.getOutputStream().write((job + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
        await("ready");
    }

    void awaitEnd() throws IOException {
        await("done");
    }

    /** The seconds that a job runs, without its planning and the cluster's start. */
    double time(Map<String, ?> variables, String... scripts) throws IOException {
        IdleWait.await();
        start(variables, scripts);
        long startNanos = System.nanoTime();
        awaitEnd();
        return (System.nanoTime() - startNanos) / 1e9;
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        workspace.close();
    }

    private void await(String word) throws IOException {
        for (String line = replies.readLine(); !word.equals(line); line = replies.readLine()) {
            if (line == null) {
                throw new IllegalStateException("Flink has ended:\n" + Files.readString(errors));
            }
        }
    }
}
