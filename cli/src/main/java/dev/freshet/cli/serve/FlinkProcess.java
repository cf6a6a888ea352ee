package dev.freshet.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The JVM of an embedded Flink. It has a class path of its own, since Flink's RocksDB and Freshet's cannot share one. */
final class FlinkProcess implements AutoCloseable {
    private static final String JOB_JAR = "freshet-flink.jar";
    private static final int LONGEST_STOP_SECONDS = 10;
    private static final Set<Integer> EXIT_CODES =
            Set.of(ExitCode.DONE, ExitCode.FAILED, ExitCode.USAGE, ExitCode.REJECTED_ROWS);

    private final Process process;
    private final List<Thread> relays;

    /** A {@code brief} run is over before the optimizing compiler could pay back, and so does without it. */
    FlinkProcess(String classPath, List<String> arguments, Path scratch, boolean brief, Terminal terminal)
            throws IOException {
        List<String> command = new ArrayList<>(javaCommand(terminal.environment(), brief));
        command.addAll(List.of(
                "-Djava.io.tmpdir=" + scratch.toAbsolutePath(), "-cp", classPath, "dev.freshet.flink.EmbeddedMain"));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(terminal.environment());
        process = builder.start();
        relays = List.of(
                relay(process.inputReader(UTF_8), terminal::result), relay(process.errorReader(UTF_8), terminal::say));
    }

    /** The job jar in the folder that the launcher names, and Flink's jars from {@code lib} there or in FLINK_HOME. */
    static String classPath(Map<String, String> environment) {
        Path folder = Path.of(environment.getOrDefault("FRESHET_FLINK", "flink"));
        if (!Files.isRegularFile(folder.resolve(JOB_JAR))) {
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    "Flink is no part of this distribution; in a checkout, run \"mvn -Dquick -DskipTests -Pembedded-flink -pl"
                            + " flink-runner -am package\", and copy the folder flink-runner/target/flink to "
                            + folder);
        }
        Path jars = Stream.concat(
                        Stream.of(folder),
                        Stream.ofNullable(environment.get("FLINK_HOME")).map(Path::of))
                .map(home -> home.resolve("lib"))
                .filter(Files::isDirectory)
                .findFirst()
                .orElseThrow(() -> new FreshetException(
                        Fault.ENVIRONMENT,
                        JOB_JAR + " needs Flink's own jars; set FLINK_HOME to an unpacked Flink 2.0, or put them in "
                                + folder.resolve("lib")));
        return Stream.concat(
                        Stream.of(folder.resolve(JOB_JAR), jars + File.separator + "*"),
                        Stream.ofNullable(environment.get("CLASSPATH")))
                .map(Object::toString)
                .collect(joining(File.pathSeparator));
    }

    void tell(String line) {
        // If it has ended already, its exit code says why.
        new PrintStream(process.getOutputStream(), true, UTF_8).println(line);
    }

    CompletableFuture<?> ended() {
        return process.onExit();
    }

    int awaitExitCode() throws InterruptedException {
        int code = process.waitFor();
        for (Thread relay : relays) {
            relay.join();
        }
        if (!EXIT_CODES.contains(code)) {
            throw new FreshetException(
                    Fault.ENVIRONMENT, "Flink's process ended with code " + code + "; run this again to go on");
        }
        return code;
    }

    /** It ends when its standard input does, so it cannot outlive this process even after a kill. */
    @Override
    public void close() {
        new PrintStream(process.getOutputStream(), true, UTF_8).close();
        process.onExit()
                .completeOnTimeout(process, LONGEST_STOP_SECONDS, TimeUnit.SECONDS)
                .join()
                .destroyForcibly();
    }

    private static List<String> javaCommand(Map<String, String> environment, boolean brief) {
        List<String> given = List.of(environment.getOrDefault("JAVA_OPTS", "").split("\\s+", -1));
        boolean verbose = "debug".equalsIgnoreCase(environment.get("FRESHET_LOG"));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "--enable-native-access=ALL-UNNAMED",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=" + (verbose ? "info" : "off")));
        if (!(given + environment.getOrDefault("JAVA_TOOL_OPTIONS", "")).matches("(?s).*-XX:\\+Use\\w*GC.*")) {
            command.add("-XX:+UseParallelGC");
        }
        if (brief) {
            command.add("-XX:TieredStopAtLevel=1");
        }
        given.stream().filter(option -> !option.isEmpty()).forEach(command::add);
        return command;
    }

    private static Thread relay(BufferedReader lines, Consumer<String> taker) {
        Thread thread = new Thread(
                () -> {
                    try (lines) {
                        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                            taker.accept(line);
                        }
                    } catch (IOException closedWithTheProcess) {
                        LoggerFactory.getLogger(FlinkProcess.class)
                                .debug("Flink's output was cut", closedWithTheProcess);
                    }
                },
                "freshet-flink-output");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
