package dev.freshet.experiments.rig;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.records.Resources;
import dev.freshet.testing.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A JobManager and two TaskManagers, each a process of its own on loopback, and Flink's command line to talk to them. */
public final class FlinkCluster implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int TASK_MANAGERS = 2;
    private static final String SETTINGS = """
            jobmanager.rpc.address: 127.0.0.1
            jobmanager.rpc.port: $RPC
            jobmanager.bind-host: 127.0.0.1
            rest.address: 127.0.0.1
            rest.bind-address: 127.0.0.1
            rest.port: $REST
            taskmanager.host: 127.0.0.1
            taskmanager.bind-host: 127.0.0.1
            taskmanager.numberOfTaskSlots: $SLOTS
            taskmanager.cpu.cores: 1
            taskmanager.memory.task.heap.size: 1408m
            taskmanager.memory.task.off-heap.size: 0m
            taskmanager.memory.framework.heap.size: 128m
            taskmanager.memory.framework.off-heap.size: 128m
            taskmanager.memory.managed.size: 256m
            taskmanager.memory.network.min: 128m
            taskmanager.memory.network.max: 128m
            taskmanager.memory.jvm-metaspace.size: 256m
            taskmanager.memory.jvm-overhead.min: 192m
            taskmanager.memory.jvm-overhead.max: 192m
            heartbeat.interval: 250ms
            web.refresh-interval: 100ms
            execution.checkpointing.dir: $FOLDER/checkpoints
            """;

    private final Workspace workspace = new Workspace();
    private final int restPort = Ports.free();
    private final Resources processes = new Resources();
    private final List<DaemonProcess> taskManagers = new ArrayList<>();
    private final HttpClient http = HttpClient.newHttpClient();

    public FlinkCluster(int slotsEach) throws Exception {
        String folder = workspace.resolve("").toString();
        Files.writeString(
                workspace.resolve("config.yaml"),
                SETTINGS.replace("$RPC", Integer.toString(Ports.free()))
                        .replace("$REST", Integer.toString(restPort))
                        .replace("$SLOTS", Integer.toString(slotsEach))
                        .replace("$FOLDER", "file://" + folder));
        processes.add(workspace);
        processes.add(new DaemonProcess(
                java("runtime.entrypoint.StandaloneSessionClusterEntrypoint", "--configDir", folder),
                workspace.resolve("jobmanager")));
        for (int number = 0; number < TASK_MANAGERS; number++) {
            taskManagers.add(processes.add(new DaemonProcess(
                    java("runtime.taskexecutor.TaskManagerRunner", "--configDir", folder),
                    workspace.resolve("taskmanager-" + number))));
        }
        PollingWait.await("the TaskManagers", PATIENCE, () -> {
            for (DaemonProcess taskManager : taskManagers) {
                taskManager.requireAlive();
            }
            return ask("/overview").path("taskmanagers").asInt() == TASK_MANAGERS;
        });
    }

    public static Path jobJar() {
        return Workspace.checkout("flink-runner/target/flink/freshet-flink.jar");
    }

    public int restPort() {
        return restPort;
    }

    public List<DaemonProcess> taskManagers() {
        return taskManagers;
    }

    /** Runs {@code flink} with these arguments to a successful end, and returns what it has printed. */
    public String flink(Object... arguments) throws Exception {
        ProcessBuilder command = java("client.cli.CliFrontend", arguments);
        command.command().add(1, "-XX:TieredStopAtLevel=1");
        workspace.time(command.redirectErrorStream(true));
        return Files.readString(workspace.resolve("output.txt"));
    }

    /** The job that was submitted last, as the JobManager lists it. */
    public JsonNode latestJob() throws InterruptedException {
        return ask("/jobs/overview")
                .path("jobs")
                .valueStream()
                .max(Comparator.comparingLong(job -> job.path("start-time").asLong()))
                .orElseThrow();
    }

    /** The JobManager's answer; an empty one while it does not listen. */
    public JsonNode ask(String path) throws InterruptedException {
        ObjectMapper json = new ObjectMapper();
        try {
            HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + restPort + path))
                    .build();
            return json.readTree(
                    http.send(request, HttpResponse.BodyHandlers.ofString()).body());
        } catch (IOException notYet) {
            return json.createObjectNode();
        }
    }

    @Override
    public void close() {
        processes.close();
    }

    private ProcessBuilder java(String flinkClass, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1536m",
                "-XX:+UseParallelGC",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + workspace.resolve(""),
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                Files.readString(Workspace.checkout("experiments/flink-peer/target/classpath")),
                "org.apache.flink." + flinkClass));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        ProcessBuilder process =
                new ProcessBuilder(command).directory(workspace.resolve("").toFile());
        process.environment().put("FLINK_CONF_DIR", workspace.resolve("").toString());
        return process;
    }
}
