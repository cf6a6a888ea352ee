package dev.freshet.cli;

import static org.awaitility.Awaitility.await;

import dev.freshet.testing.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A real JVM of its own, which a test can kill. */
public final class FreshetProcess implements AutoCloseable {
    private final Process process;
    private final Path output;

    public FreshetProcess(Path folder, Class<?> main, Object... arguments) throws IOException {
        this(folder, Map.of(), main, arguments);
    }

    private FreshetProcess(Path folder, Map<String, String> environment, Class<?> main, Object... arguments)
            throws IOException {
        List<String> java = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                // A killed JVM leaves the native libraries that it unpacked.
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"));
        output = Files.createTempFile(folder, "output", ".txt");
        ProcessBuilder builder =
                new ProcessBuilder(Invocation.words(java, main.getName(), Invocation.words(arguments)));
        builder.environment().putAll(environment);
        process = builder.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    static String freeAddress() throws IOException {
        return "127.0.0.1:" + Ports.free();
    }

    /** Starts a command that serves, and waits until it is ready. */
    static FreshetProcess serving(Path folder, Object... arguments) throws IOException {
        return servingIn(Map.of(), folder, arguments);
    }

    static FreshetProcess servingIn(Map<String, String> environment, Path folder, Object... arguments)
            throws IOException {
        FreshetProcess service = new FreshetProcess(folder, environment, Freshet.class, arguments);
        await().atMost(Duration.ofMinutes(2))
                .until(() -> service.output().contains("ready: ") || !service.process.isAlive());
        if (!service.process.isAlive()) {
            throw new AssertionError("it did not start:\n" + service.output());
        }
        return service;
    }

    String output() {
        try {
            return Files.readString(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isAlive() {
        return process.isAlive();
    }

    int exitCode() throws InterruptedException {
        return process.waitFor();
    }

    /** SIGTERM. Returns the exit code. */
    public int terminate() throws InterruptedException {
        process.destroy();
        return exitCode();
    }

    /** {@code kill -9}. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
