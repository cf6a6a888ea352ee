package dev.freshet.adsa.meter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.freshet.adsa.forecast.CostLine;
import dev.freshet.adsa.forecast.FittedSenders;
import dev.freshet.adsa.forecast.Rig;
import dev.freshet.engine.flow.RegressionSums;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowMeterTest {
    private final Rig rig = new Rig(Rig.HALF_PASS);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itRecoversTheSendersBatchingTheSelectivityAndTheLoadersCosts(boolean timed) {
        rig.timed = timed;
        // Without times, only the client's default can be known.
        rig.lingerMicros = timed ? 2_000 : 1_000;
        MeterTallies measured = rig.run(5_000, 5).tallies();

        assertThat(measured.rowsPerSecond()).isCloseTo(5_000, withinPercentage(3));
        assertThat(FittedSenders.areTimed(measured)).isEqualTo(timed);
        assertThat(1e6 * FittedSenders.of(measured).batcher().lingerSeconds())
                .isCloseTo(rig.lingerMicros, withinPercentage(3));
        assertThat(measured.of(TalliedFigure.OUTPUT, "kept").yPerX()).isCloseTo(0.5, withinPercentage(3));
        CostLine commit = CostLine.throughCommits(measured, "default");
        assertThat(1e6 * commit.fixedSeconds()).isCloseTo(Rig.COMMIT_MICROS, withinPercentage(1));
        assertThat(1e6 * commit.secondsPerRow()).isCloseTo(Rig.ROW_MICROS, withinPercentage(1));
    }

    @Test
    void aFitOutlastsTheNightAndForgetsWhatIsOlderThanAMinuteOfTraffic() {
        rig.idle(30);
        rig.run(1_000, 5);
        rig.idle(3_600);
        assertThat(rig.meter.fit().rowsPerSecond()).isBetween(800.0, 1_050.0);
        assertThat(rig.run(50, 70).rowsPerSecond()).isCloseTo(50, withinPercentage(8));
    }

    @Test
    void aSecondInWhichAnOutageEndedDoesNotCount() {
        double seconds = rig.run(1_000, 2.5).tallies().seconds();
        rig.meter.disturbed();
        assertThat(rig.meter.lastFit().tallies().seconds()).isEqualTo(seconds);
    }

    @Test
    void aSavedFitPredictsTheSameButOnlyForItsPlan() throws IOException {
        ModelFit fit = rig.run(5_000, 2);
        fit.saveIn(folder);
        assertThat(rig.predict(ModelFit.savedIn(folder, rig.plan).orElseThrow(), 2))
                .isEqualTo(rig.predict(fit, 2));
        assertThat(ModelFit.savedIn(folder, Rig.plan(Rig.HALF_PASS.replace("50", "60"))))
                .isEmpty();
    }

    @Test
    void aShortRunDoesNotReplaceAFitThatHadEnough() throws IOException {
        ModelFit enough = rig.run(1_000, 5);
        enough.saveIn(folder);
        Rig next = new Rig(Rig.HALF_PASS);
        try (FitKeeper keeper = new FitKeeper(next.meter, folder)) {
            next.run(100, 1.5);
            assertThat(keeper.best().rowsPerSecond()).isEqualTo(enough.rowsPerSecond());
        }
        assertThat(ModelFit.savedIn(folder, rig.plan).orElseThrow().rowsPerSecond())
                .isEqualTo(enough.rowsPerSecond());
    }

    @Test
    void aNewerOrDamagedFitIsRefusedAndTheNextRunReplacesIt() throws IOException {
        DurableFiles.writeChecked(folder.resolve("fit"), new ByteWriter().writeByte(99));
        assertThatThrownBy(() -> ModelFit.savedIn(folder, rig.plan)).hasMessageContaining("version 99");
        Files.writeString(folder.resolve("fit"), "not a fit");
        assertThatThrownBy(() -> ModelFit.savedIn(folder, rig.plan)).hasMessageContaining("damaged");

        rig.run(1_000, 1);
        new FitKeeper(rig.meter, folder).close();
        assertThat(ModelFit.savedIn(folder, rig.plan)).isPresent();
    }

    @Test
    void aFitOfTheFirstVersionIsStillRead() {
        ByteWriter old = new ByteWriter()
                .writeString("plan")
                .writeUnsigned(1)
                .writeUnsigned(2)
                .writeUnsigned(3)
                .writeUnsigned(2);
        RegressionSums commits = new RegressionSums();
        commits.add(10, 0.004);
        for (String figure : List.of("COMMIT", "TIME_AFTER")) {
            commits.write(old.writeString(figure).writeUnsigned(1).writeString("default"));
        }

        MeterTallies read = ModelFit.read(new ByteReader(old.writeUnsigned(0).toByteArray()))
                .tallies();
        assertThat(read.commits()).isOne();
        assertThat(CostLine.throughCommits(read, "default").seconds(10)).isCloseTo(0.004, withinPercentage(1e-6));
    }

    @Test
    void damagedBytesAreReadOrCalledDamaged() {
        byte[] whole = rig.run(1_000, 2).write(new ByteWriter()).toByteArray();
        SplittableRandom random = new SplittableRandom(1);
        int refused = 0;
        for (int i = 0; i < 2_000; i++) {
            byte[] bytes = Arrays.copyOf(whole, i % 10 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            try {
                var unused = ModelFit.read(new ByteReader(bytes));
            } catch (DamagedBytesException expected) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(200);
    }
}
