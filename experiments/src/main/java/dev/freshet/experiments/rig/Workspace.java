package dev.freshet.experiments.rig;

import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A scratch folder for one experiment, and the means to run the checkout's {@code ./freshet} in it. */
public final class Workspace implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("freshet-experiment");

    public Workspace() throws IOException {}

    /** A file of the checkout. */
    public static Path checkout(String relative) {
        return Path.of(
                Objects.requireNonNull(System.getProperty("freshet.root"), "start experiments with experiments/run"),
                relative);
    }

    public Path resolve(String name) {
        return folder.resolve(name);
    }

    /** A command of the real launcher. The caller's own {@code JAVA_OPTS} follow these, so a profiler can be added. */
    public ProcessBuilder freshet(String javaOptions, Object... arguments) {
        List<String> command = new ArrayList<>(List.of(checkout("freshet").toString()));
        for (Object argument : arguments) {
            command.add(argument.toString());
        }
        ProcessBuilder process =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        // A killed JVM leaves the native libraries that it unpacked.
        process.environment()
                .merge(
                        "JAVA_OPTS",
                        javaOptions + " -Djava.io.tmpdir=" + folder,
                        (callers, ours) -> ours + " " + callers);
        return process;
    }

    /** Runs the process to a successful end, and returns how many seconds that took. */
    public double time(ProcessBuilder process) throws IOException, InterruptedException {
        return time(process, folder.resolve("output.txt"));
    }

    /** The same, and keeps what it prints in this file. */
    public double time(ProcessBuilder process, Path output) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        int exitCode = process.redirectOutput(output.toFile()).start().waitFor();
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        if (exitCode != 0) {
            throw new IllegalStateException(
                    process.command() + " exited with " + exitCode + ":\n" + Files.readString(output));
        }
        return seconds;
    }

    @Override
    public void close() throws IOException {
        DurableFiles.deleteTree(folder);
    }
}
