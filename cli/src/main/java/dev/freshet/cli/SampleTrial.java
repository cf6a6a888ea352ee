package dev.freshet.cli;

import dev.freshet.adsa.forecast.Fit;
import dev.freshet.adsa.forecast.Meter;
import dev.freshet.cli.predict.Replay;
import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SendListener;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.net.Secret;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.internal.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Measures a pipeline on sample files, in a scratch folder and a scratch warehouse. The files of the source that is
 * named last are replayed at a rate. All others are loaded beforehand, so that lookups and joins find their rows.
 *
 * @param warehouse an empty database to try it on; without one, an embedded warehouse that is deleted afterwards
 */
record SampleTrial(Plan plan, Optional<Secret> warehouse, double rowsPerSecond, Duration length, Terminal terminal) {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    Fit measure(List<SourceFile> files) throws IOException, InterruptedException {
        FileSender.check(files);
        String live = files.get(files.size() - 1).sourceName();
        Replay replay = new Replay(
                files.stream().filter(file -> file.sourceName().equals(live)).toList());
        List<SourceFile> reference =
                files.stream().filter(file -> !file.sourceName().equals(live)).toList();
        Path scratch = Files.createTempDirectory("freshet-predict");
        DataFolder folder = new DataFolder(scratch.resolve("data"));
        Secret url = warehouse.orElseGet(() -> new Secret("jdbc:duckdb:" + folder.embeddedWarehouse()));
        try (Service service = Service.forOneLoad(new Deployment(plan, folder, Optional.of(url)))) {
            terminal.say(
                    "trying the sample on "
                            + (warehouse.isPresent()
                                    ? service.warehouse()
                                    : "a scratch embedded warehouse; to learn what your database costs, give --trial-warehouse"));
            return service.feed(stagingArea -> {
                if (!reference.isEmpty()) {
                    new FileSender(stagingArea, PATIENCE, Long.MAX_VALUE).send(reference, new SendListener() {});
                }
                return replay(replay, stagingArea, service.staging().fits().meter(), scratch.resolve("spool"));
            });
        } finally {
            DurableFiles.deleteTree(scratch);
        }
    }

    private Fit replay(Replay replay, Endpoint stagingArea, Meter meter, Path spool) throws InterruptedException {
        try (FlowRegulator regulator = FlowRegulator.builder("sample", spool)
                .to(stagingArea.address())
                .token(Objects.requireNonNull(stagingArea.token()).reveal())
                .open()) {
            // The first half is for the compiler.
            replay.send(regulator, rowsPerSecond, length.dividedBy(2));
            regulator.awaitLoaded();
            meter.startAgain();
            replay.send(regulator, rowsPerSecond, length.dividedBy(2));
            regulator.awaitLoaded();
        }
        if (replay.hasRepeated()) {
            terminal.say("warning: too little data: the sample's rows were sent more than once, and a repeated key may"
                    + " cost less than a new one; give a larger sample");
        }
        return meter.lastFit();
    }
}
