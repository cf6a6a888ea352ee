package dev.freshet.adsa.forecast;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.freshet.adsa.forecast.Prediction.Tuning;
import dev.freshet.adsa.forecast.Prediction.Warning;
import dev.freshet.adsa.meter.CommitSeries;
import dev.freshet.adsa.meter.MeterTallies;
import dev.freshet.adsa.meter.ModelFit;
import dev.freshet.adsa.meter.TalliedFigure;
import dev.freshet.engine.flow.RegressionSums;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PredictorTest {
    /** Half of the rows reach a loader that commits 5,000 at most. */
    private static final double CAPACITY = 2e6 / (Rig.ROW_MICROS + Rig.COMMIT_MICROS / 5_000.0);

    private static final Rig RIG = new Rig(Rig.HALF_PASS);
    /** On so many cores that nothing competes for one, as nothing in the rig does. */
    private static final ModelFit FIT = onCores(256, RIG.run(10_000, 5));

    private static final Predictor PREDICTOR = new Predictor(RIG.plan, FIT);

    @ParameterizedTest
    @ValueSource(doubles = {0.4, 2, 3.4})
    void aFitAtOneLoadPredictsAnother(double scale) {
        Rig other = new Rig(Rig.HALF_PASS);
        Prediction actual = other.predict(other.run(10_000 * scale, 4), 1);
        Prediction predicted = PREDICTOR.answer(ForecastQuestion.at(actual.rowsPerSecond() / FIT.rowsPerSecond()));

        assertThat(predicted.meanFreshnessSeconds())
                .isCloseTo(actual.measured().meanFreshnessSeconds(), withinPercentage(15));
        assertThat(requireNonNull(predicted.p99FreshnessSeconds())
                        / actual.measured().p99FreshnessSeconds())
                .as("the tail errs on the long side")
                .isBetween(0.85, 1.5);
        assertThat(predicted.total().refined().rows())
                .isCloseTo(actual.total().measured().rows(), withinPercentage(15));
    }

    @Test
    void leavingOutTheTailChangesNothingElse() {
        Prediction quick = PREDICTOR.answer(ForecastQuestion.at(2), false);
        assertThat(quick.p99FreshnessSeconds()).isNull();
        assertThat(quick)
                .usingRecursiveComparison()
                .ignoringFields("p99FreshnessSeconds")
                .isEqualTo(PREDICTOR.answer(ForecastQuestion.at(2)));
    }

    @Test
    void itFindsTheBottleneckItsLimitAndTheTimeToCatchUp() {
        Prediction prediction = RIG.predict(FIT, 1);
        assertThat(prediction.bottleneck()).isEqualTo("group default");
        assertThat(prediction.capacityRowsPerSecond()).isCloseTo(CAPACITY, withinPercentage(3));
        assertThat(prediction.catchUpSeconds()).isCloseTo(600 * 10_000 / (CAPACITY - 10_000), withinPercentage(5));
        assertThat(prediction.warnings()).isEmpty();
    }

    @Test
    void slowSpellsOfTheMachineAreNotBlamedOnTheRows() {
        Rig rig = new Rig(Rig.HALF_PASS);
        rig.spells = 0.5;
        MeterTallies measured = rig.run(10_000, 10).tallies();

        assertThat(1e6
                        * CostLine.through(measured.of(TalliedFigure.COMMIT, "default"))
                                .secondsPerRow())
                .isGreaterThan(2.0 * Rig.ROW_MICROS);
        assertThat(1e6 * CostLine.throughCommits(measured, "default").secondsPerRow())
                .isCloseTo(Rig.ROW_MICROS, withinPercentage(15));
    }

    @Test
    void aStallDoesNotHideTheCostOfARow() {
        CommitSeries commits = new CommitSeries();
        commits.add(FIT.tallies().commitSeries("default"));
        commits.add(1, 500_000);

        double rowsThatDoubleACommit = 1.0 * Rig.COMMIT_MICROS / Rig.ROW_MICROS;
        assertThat(RowShare.of(commits, rowsThatDoubleACommit).mean()).isCloseTo(0.5, withinPercentage(2));
    }

    @Test
    void aPauseThatMakesOneBlockLargeAndSlowIsNotBlamedOnAStepsRows() {
        MeterTallies measured = new MeterTallies();
        for (int block = 0; block <= 5_000; block++) {
            boolean paused = block == 5_000;
            int rows = paused ? 2_000 : 100 + block % 201;
            double micros = paused ? 60_000 : 400 + 2 * rows;
            measured.of(TalliedFigure.WORK, "step").add(rows, micros / 1e6);
            measured.of(TalliedFigure.LOG_WORK, "step").add(Math.log(rows), Math.log(1e3 * micros));
        }

        assertThat(1e6
                        * CostLine.through(measured.of(TalliedFigure.WORK, "step"))
                                .secondsPerRow())
                .isGreaterThan(4);
        assertThat(1e6 * CostLine.throughBlocks(measured, "step").secondsPerRow())
                .isCloseTo(2, withinPercentage(10));
    }

    @Test
    void updatesAreExpectedToGetCheaperInLargerCommits() {
        Rig rig = new Rig(Rig.HALF_PASS);
        rig.updates = true;
        ModelFit fit = onCores(256, rig.run(10_000, 5));

        assertThat(rig.predict(fit, 1).meanFreshnessSeconds())
                .isCloseTo(RIG.predict(FIT, 1).meanFreshnessSeconds(), withinPercentage(1));
        assertThat(rig.predict(fit, 1).capacityRowsPerSecond()).isBetween(1.1 * CAPACITY, 1.4 * CAPACITY);
        assertThat(DoubleStream.of(1, 2, 3, 4, 4.5, 5, 5.3)
                        .mapToObj(scale -> rig.predict(fit, scale).meanFreshnessSeconds()))
                .isSorted();
    }

    @Test
    void commitsThatAreAllAlikeDoNotMakeABusyLoaderLookFull() {
        CommitSeries alike = new CommitSeries();
        for (int i = 0; i < 100; i++) {
            alike.add(50, 5_000 + 300 * (i % 3));
        }

        RowShare share = RowShare.of(alike, 50);
        assertThat(share.mean()).isCloseTo(0.5, withinPercentage(1));
        assertThat(share.isClear()).isFalse();
    }

    @Test
    void onFewCoresMoreLoadIsExpectedToSlowTheFixedCosts() {
        Rig small = new Rig(Rig.HALF_PASS);
        assertThat(small.predict(onCores(2, small.run(10_000, 5)), 3).meanFreshnessSeconds())
                .isGreaterThan(1.05 * requireNonNull(RIG.predict(FIT, 3).meanFreshnessSeconds()));
    }

    @Test
    void anAggregateWithFewGroupsGivesNoMoreRowsForLargerBlocks() {
        Rig rig = new Rig("steps: {kept: {from: sales, aggregate: {values: {n: count(*)}}}}");
        ModelFit fit = rig.run(10_000, 2);
        assertThat(loaderRate(rig.predict(fit, 10))).isCloseTo(loaderRate(rig.predict(fit, 1)), withinPercentage(10));
    }

    @Test
    void anOverloadHasNoFreshnessAndNeverCatchesUp() {
        Prediction prediction = RIG.predict(FIT, 10);
        assertThat(prediction.overloaded()).isTrue();
        assertThat(prediction.meanFreshnessSeconds()).isNull();
        assertThat(prediction.catchUpSeconds()).isNull();
        assertThat(prediction.warnings()).extracting(Warning::kind).containsExactly("extrapolating");
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-6, 1e6})
    void theMostExtremeScalesStillGetAnAnswer(double scale) {
        assertThat(PREDICTOR.answer(ForecastQuestion.at(scale)).overloaded()).isEqualTo(scale > 1);
    }

    @Test
    void smallSyncsThatDifferByChanceDoNotMakeLargeOnesLookSlow() {
        MeterTallies small = new MeterTallies();
        for (int bytes = 100; bytes < 200; bytes++) {
            small.of(TalliedFigure.SYNC).add(bytes, bytes * 2.5e-6);
        }

        assertThat(CostLine.throughSyncs(small).seconds(1_000_000)).isLessThan(0.011);
        assertThat(CostLine.throughSyncs(small).seconds(149.5)).isCloseTo(149.5 * 2.5e-6, withinPercentage(0.1));
    }

    @Test
    void aCapacityFarAboveTheMeasuredRateIsCalledRough() {
        Rig light = new Rig(Rig.HALF_PASS);
        assertThat(light.predict(light.run(2_000, 5), 1).warnings())
                .extracting(Warning::kind)
                .containsExactly("distant_capacity");
    }

    @Test
    void oneSilentSecondDoesNotVouchForAllLowRates() {
        ModelFit withLull =
                new ModelFit(ModelFit.subject(RIG.plan, true), new ModelFit.Range(0, 0, 10_000), FIT.tallies());
        assertThat(RIG.predict(withLull, 0.001).warnings())
                .extracting(Warning::kind)
                .containsExactly("extrapolating");
    }

    @Test
    void aTailThatWasMeasuredWithoutPacingIsNotScaledUpToIt() {
        Rig rig = new Rig(Rig.HALF_PASS);
        ModelFit stalled = rig.run(1_000, 5);
        stalled.tallies().addAge(500, 250_000);
        Prediction paced = new Predictor(Rig.plan(Rig.HALF_PASS, "2s"), stalled).answer(ForecastQuestion.at(1));

        assertThat(paced.meanFreshnessSeconds()).isBetween(1.0, 1.15);
        assertThat(paced.p99FreshnessSeconds()).isBetween(1.8, 2.4);
        assertThat(paced.warnings()).extracting(Warning::kind).contains("other_tuning");
    }

    @Test
    void aLooserTargetAllowsLargerBlocksAndOneBelowACommitCannotBeMet() {
        Tuning tight = tuning(15);
        Tuning loose = tuning(200);
        assertThat(tight.met()).isTrue();
        assertThat(tight.meanFreshnessSeconds()).isLessThanOrEqualTo(0.015);
        assertThat(loose.blockRows()).isGreaterThan(10 * tight.blockRows());
        assertThat(loose.workers()).isOne();
        assertThat(tuning(4).met()).isFalse();
    }

    @Test
    void aTimeLittleLongerThanItsRowsTookIsNotSteady() {
        assertThat(FIT.isSteady()).isTrue();
        assertThat(new Rig(Rig.HALF_PASS).run(100_000, 2).isSteady()).isFalse();
    }

    @Test
    void aShortRunIsTooLittleDataAndRejectsAloneAreNone() {
        Rig brief = new Rig(Rig.HALF_PASS);
        assertThat(brief.predict(brief.run(15_000, 1.5), 1).warnings())
                .extracting(Warning::kind)
                .containsExactly("too_little_data");

        Rig rejecting = new Rig("steps: {kept: {from: sales, check: {never: amount < 0}}}");
        assertThatThrownBy(() -> rejecting.predict(rejecting.run(100, 2), 1)).hasMessageContaining("too little data");
    }

    /** Moves the mean of the cores that were measured, so that the test's own machine does not matter. */
    private static ModelFit onCores(int cores, ModelFit fit) {
        RegressionSums seen = fit.tallies().of(TalliedFigure.CORES);
        seen.add(1, cores * (seen.count() + 1) - seen.sumY());
        return fit;
    }

    private static Tuning tuning(int targetMillis) {
        ForecastQuestion question =
                new ForecastQuestion(1, Duration.ZERO, Optional.of(Duration.ofMillis(targetMillis)));
        return requireNonNull(PREDICTOR.answer(question, false).tuning());
    }

    private static double loaderRate(Prediction prediction) {
        return prediction.queues().get(prediction.queues().size() - 1).rowsPerSecond();
    }
}
