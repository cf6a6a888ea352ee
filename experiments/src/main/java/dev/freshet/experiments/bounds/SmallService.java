package dev.freshet.experiments.bounds;

import dev.freshet.experiments.rig.Daemon;
import dev.freshet.experiments.rig.Patience;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.records.Resources;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.Ports;
import dev.freshet.testing.ServerProcess;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A real {@code freshet run}, table services included, in a small heap and on a MySQL of its own. */
final class SmallService {
    private static final Duration PATIENCE = Duration.ofMinutes(15);
    private static final String[] SERVER_OPTIONS = {
        "--local-infile=ON", "--skip-log-bin", "--innodb-buffer-pool-size=3G", "--innodb-redo-log-capacity=2G"
    };

    private final Workspace workspace;
    private final ServerProcess mysql;
    private final TestDatabase database;
    private final String address = "127.0.0.1:" + Ports.free();
    private final Daemon freshet;

    SmallService(String heap, Resources resources) throws Exception {
        workspace = resources.add(new Workspace());
        mysql = resources.add(ServerProcess.start(Flavor.MYSQL, SERVER_OPTIONS));
        database = mysql.server().newDatabase();
        Path pipeline = Workspace.checkout("experiments/pipelines/bounds.yaml");
        ProcessBuilder command = workspace.freshet(
                "-Xmx" + heap,
                "run",
                pipeline,
                "--data-dir",
                "data",
                "--listen",
                address,
                "--warehouse",
                database.url());
        freshet = resources.add(new Daemon(command, workspace.resolve("freshet.out")));
        freshet.awaitReady();
    }

    ServerProcess mysql() {
        return mysql;
    }

    TestDatabase database() {
        return database;
    }

    FlowRegulator.Builder sender(int number) {
        return FlowRegulator.builder("sender-" + number, workspace.resolve("spool-" + number))
                .to(address);
    }

    long logBytes() throws IOException {
        try (Stream<Path> files = Files.list(workspace.resolve("data/log"))) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }

    long peakResidentBytes() throws IOException {
        return freshet.peakResidentBytes();
    }

    /** Waits for something that the service's end would make hopeless. */
    void await(String what, Callable<Boolean> condition) throws Exception {
        Patience.await(what, PATIENCE, () -> {
            freshet.requireAlive();
            return condition.call();
        });
    }

    void awaitLoaded(FlowRegulator sender) throws Exception {
        await("the rows to load", () -> sender.awaitLoaded(Duration.ofSeconds(1)));
    }

    void requireRows(String query, List<String> expected) {
        List<String> found = database.rows(query);
        if (!found.equals(expected)) {
            throw new IllegalStateException(query + " gave " + found + ", not " + expected);
        }
    }
}
