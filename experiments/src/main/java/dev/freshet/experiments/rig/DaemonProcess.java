package dev.freshet.experiments.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A process that prints a line starting with {@code ready}, and then runs until it is stopped. */
public final class DaemonProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final ProcessBuilder command;
    private final Path output;
    private final Thread killAtExit = new Thread(this::kill);
    private volatile Process process;

    /** Starts it. The file holds what its latest start has printed. */
    public DaemonProcess(ProcessBuilder command, Path output) throws IOException {
        this.command = command.redirectErrorStream(true).redirectOutput(output.toFile());
        this.output = output;
        this.process = command.start();
        Runtime.getRuntime().addShutdownHook(killAtExit);
    }

    public String output() throws IOException {
        return Files.readString(output);
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public boolean isReady() throws IOException {
        return isAlive() && output().lines().anyMatch(line -> line.startsWith("ready"));
    }

    public void awaitReady() throws Exception {
        PollingWait.await(this + " to be ready", PATIENCE, () -> {
            requireAlive();
            return isReady();
        });
    }

    public void requireAlive() throws IOException {
        if (!isAlive()) {
            throw ended();
        }
    }

    /** Says how it ended, for a caller who did not want it to. */
    public IllegalStateException ended() throws IOException {
        return new IllegalStateException(this + " exited with " + process.exitValue() + ":\n" + output());
    }

    /** Waits until it ends by itself, and returns its exit code. */
    public int awaitExit() throws Exception {
        PollingWait.await(this + " to end", PATIENCE, () -> !isAlive());
        return process.exitValue();
    }

    /** The most memory that it has had resident, heap and all, by Linux's account. */
    public long peakResidentBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                .findFirst()
                .orElseThrow();
    }

    public Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** SIGTERM, after which it must end well. */
    public void stop() throws Exception {
        process.destroy();
        if (awaitExit() != 0) {
            throw ended();
        }
    }

    /** {@code kill -9}. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Kills it if it runs, and starts it again without waiting for it. */
    public void relaunch() throws IOException {
        kill();
        process = command.start();
    }

    @Override
    public void close() {
        kill();
        Runtime.getRuntime().removeShutdownHook(killAtExit);
    }

    @Override
    public String toString() {
        return output.getFileName().toString();
    }
}
