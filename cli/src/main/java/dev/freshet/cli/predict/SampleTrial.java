package dev.freshet.cli.predict;

import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.forecast.Predictor;
import dev.freshet.adsa.meter.FlowMeter;
import dev.freshet.adsa.meter.ModelFit;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.cli.console.Terminal;
import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SendListener;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.net.Secret;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.internal.Endpoint;
import dev.freshet.warehouse.WarehouseException;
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

    Predictor measure(List<SourceFile> files) throws IOException, InterruptedException {
        FileSender.check(files);
        String live = files.get(files.size() - 1).sourceName();
        SampleSender replay = new SampleSender(
                files.stream().filter(file -> file.sourceName().equals(live)).toList());
        List<SourceFile> reference =
                files.stream().filter(file -> !file.sourceName().equals(live)).toList();
        Path scratch = Files.createTempDirectory("freshet-predict");
        DataFolder folder = new DataFolder(scratch.resolve("data"));
        Secret url = warehouse.orElseGet(() -> new Secret("jdbc:duckdb:" + folder.embeddedWarehouse()));
        try (StagingArea service = start(new Deployment(plan, folder, Optional.of(url)))) {
            terminal.say(
                    "trying the sample on "
                            + (warehouse.isPresent()
                                    ? service.services().warehouse()
                                    : "a scratch embedded warehouse; to learn what your database costs, give --trial-warehouse"));
            ModelFit fit = service.feed(stagingArea -> {
                if (!reference.isEmpty()) {
                    new FileSender(stagingArea, PATIENCE).send(reference, new SendListener() {});
                }
                return replay(replay, stagingArea, service.runtime().fits().meter(), scratch.resolve("spool"));
            });
            if (!fit.sawRows()) {
                throw new FreshetException(
                        Fault.INPUT,
                        "too little data: no row of the sample reached a table; give one whose rows pass the steps");
            }
            return new Predictor(plan, fit, replay.doubts());
        } finally {
            DurableFiles.deleteTree(scratch);
        }
    }

    /** The usual remedies for a database in use speak of a data folder, and a trial's is gone. */
    private static StagingArea start(Deployment scratch) {
        try {
            return StagingArea.forOneLoad(scratch);
        } catch (WarehouseException e) {
            if (e.kind() != WarehouseException.Kind.FATAL) {
                throw e;
            }
            throw new FreshetException(
                    e.fault(),
                    "give " + PredictCommand.TRIAL_WAREHOUSE + " an empty database that may be filled, and a new one"
                            + " for each trial; this one was refused: "
                            + e.getMessage().split("; ", 2)[0],
                    e);
        }
    }

    private ModelFit replay(SampleSender replay, Endpoint stagingArea, FlowMeter meter, Path spool)
            throws InterruptedException {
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
        return meter.lastFit();
    }
}
