package dev.freshet.experiments.paper;

import dev.freshet.experiments.rig.DaemonProcess;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.testing.Ports;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;

/** A real {@code freshet warehouse} for the pipeline {@code ticks}. */
final class ServicesApart implements AutoCloseable {
    static final Path PIPELINE = Workspace.checkout("experiments/pipelines/ticks.yaml");

    private final Workspace workspace = new Workspace();
    private final String address = "127.0.0.1:" + Ports.free();
    private final DaemonProcess process;

    ServicesApart(TestDatabase database) throws Exception {
        process = new DaemonProcess(
                workspace.freshet(
                        "-Xmx256m",
                        "warehouse",
                        PIPELINE,
                        "--data-dir",
                        "data",
                        "--listen",
                        address,
                        "--insecure",
                        "--warehouse",
                        database.url()),
                workspace.resolve("services.out"));
        process.awaitReady();
    }

    String address() {
        return address;
    }

    @Override
    public void close() throws IOException {
        process.close();
        workspace.close();
    }
}
