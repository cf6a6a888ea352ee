package dev.freshet.experiments.rig;

import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.RejectedLines;
import dev.freshet.connectors.file.ResendTerms;
import dev.freshet.connectors.file.SendListener;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.internal.Endpoint;
import dev.freshet.testing.Ports;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A real {@code freshet run} in a folder of its own, on a free port and a new database. */
public final class RunningService implements AutoCloseable {
    private final Resources resources;
    private final Workspace workspace;
    private final TestDatabase database;
    private final Path pipeline;
    private final String address = "127.0.0.1:" + Ports.free();
    private final DaemonProcess process;
    private final double startSeconds;

    private RunningService(TestDatabase database, String yaml, String heap, List<String> options, Resources resources)
            throws Exception {
        this.resources = resources;
        this.database = resources.add(database);
        workspace = resources.add(new Workspace());
        pipeline = Files.writeString(workspace.resolve("pipeline.yaml"), yaml);
        List<Object> arguments = new ArrayList<>(List.of("run", pipeline, "--data-dir", "data", "--listen", address));
        arguments.addAll(options);
        long startNanos = System.nanoTime();
        process = resources.add(new DaemonProcess(
                workspace.freshet("-Xmx" + heap, arguments.toArray()), workspace.resolve("freshet.out")));
        process.awaitReady();
        startSeconds = (System.nanoTime() - startNanos) / 1e9;
    }

    /** Returns once it is ready. It takes over the database. */
    public static RunningService start(TestDatabase database, String yaml, String heap) throws Exception {
        return start(database, yaml, heap, List.of("--warehouse", database.url()));
    }

    /** As {@link #start}, but it loads the database through the table services of another process. */
    public static RunningService startThrough(String servicesAddress, TestDatabase database, String yaml, String heap)
            throws Exception {
        return start(database, yaml + "warehouse: {services: 'http://" + servicesAddress + "'}\n", heap, List.of());
    }

    private static RunningService start(TestDatabase database, String yaml, String heap, List<String> options)
            throws Exception {
        Resources resources = new Resources();
        try {
            return new RunningService(database, yaml, heap, options, resources);
        } catch (Exception e) {
            resources.close();
            throw e;
        }
    }

    /** The text of one of {@code experiments/pipelines}. */
    public static String pipeline(String name) throws IOException {
        return Files.readString(Workspace.checkout("experiments/pipelines/" + name + ".yaml"));
    }

    public TestDatabase database() {
        return database;
    }

    public DaemonProcess process() {
        return process;
    }

    public String address() {
        return address;
    }

    public Path dataFolder() {
        return workspace.resolve("data");
    }

    public double startSeconds() {
        return startSeconds;
    }

    public FlowRegulator.Builder sender(String name) {
        return FlowRegulator.builder(name, workspace.resolve("spool-" + name)).to(address);
    }

    /** Sends each source its file, as {@code freshet send --as-new} does, and returns the seconds until all are loaded. */
    public double send(Map<String, Path> files) throws InterruptedException {
        Pipeline read = Pipeline.read(pipeline, Map.of());
        ResendTerms terms =
                new ResendTerms(Optional.of(dataFolder().resolve("sent-rows")), RejectedLines.UNKNOWN, true);
        List<SourceFile> inOrder = read.sources().stream()
                .filter(source -> files.containsKey(source.spec().name()))
                .map(source -> SourceFile.of(
                                Objects.requireNonNull(files.get(source.spec().name())),
                                source.spec(),
                                source.format(),
                                read.zone())
                        .resentOn(terms))
                .toList();
        FileSender sender = new FileSender(Endpoint.plain(Addresses.parse(address)), Duration.ofSeconds(10));
        long startNanos = System.nanoTime();
        sender.send(inOrder, new SendListener() {});
        return (System.nanoTime() - startNanos) / 1e9;
    }

    @Override
    public void close() {
        resources.close();
    }
}
