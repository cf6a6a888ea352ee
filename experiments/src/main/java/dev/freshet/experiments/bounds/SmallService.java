package dev.freshet.experiments.bounds;

import dev.freshet.experiments.rig.PollingWait;
import dev.freshet.experiments.rig.RunningService;
import dev.freshet.experiments.rig.TunedMysql;
import dev.freshet.records.Resources;
import dev.freshet.regulator.FlowRegulator;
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

    private final ServerProcess mysql;
    private final RunningService freshet;

    SmallService(String heap, Resources resources) throws Exception {
        mysql = resources.add(TunedMysql.start());
        freshet = RunningService.start(mysql.server().newDatabase(), RunningService.pipeline("bounds"), heap);
        resources.add(freshet);
    }

    ServerProcess mysql() {
        return mysql;
    }

    TestDatabase database() {
        return freshet.database();
    }

    FlowRegulator.Builder sender(int number) {
        return freshet.sender("sender-" + number);
    }

    long logBytes() throws IOException {
        try (Stream<Path> files = Files.list(freshet.dataFolder().resolve("log"))) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }

    long peakResidentBytes() throws IOException {
        return freshet.process().peakResidentBytes();
    }

    /** Waits for something that the service's end would make hopeless. */
    void await(String what, Callable<Boolean> condition) throws Exception {
        PollingWait.await(what, PATIENCE, () -> {
            freshet.process().requireAlive();
            return condition.call();
        });
    }

    void awaitLoaded(FlowRegulator sender) throws Exception {
        await("the rows to load", () -> sender.awaitLoaded(Duration.ofSeconds(1)));
    }

    void requireRows(String query, List<String> expected) {
        List<String> found = database().rows(query);
        if (!found.equals(expected)) {
            throw new IllegalStateException(query + " gave " + found + ", not " + expected);
        }
    }
}
