package dev.freshet.adsa.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.adsa.forecast.CoreContention.Shares;
import org.junit.jupiter.api.Test;

class CoreContentionTest {
    private static final Shares MEASURED = new Shares(0.1, 0.2);

    @Test
    void leavesCostsAsMeasuredAtTheMeasuredLoad() {
        CoreContention same = new CoreContention(MEASURED, MEASURED);

        assertThat(same.onFixedCosts()).isEqualTo(1);
        assertThat(same.onAStepsRow()).isEqualTo(1);
        assertThat(same.onALoadersRow()).isEqualTo(1);
    }

    @Test
    void stepsAndLoadersSlowEachOtherMoreThanThemselves() {
        CoreContention busierSteps = new CoreContention(MEASURED, new Shares(0.4, 0.2));
        CoreContention busierLoaders = new CoreContention(MEASURED, new Shares(0.1, 0.5));

        assertThat(busierSteps.onFixedCosts()).isGreaterThan(1);
        assertThat(busierLoaders.onAStepsRow()).isGreaterThan(busierSteps.onAStepsRow());
        assertThat(busierSteps.onALoadersRow()).isGreaterThan(busierLoaders.onALoadersRow());
    }

    @Test
    void changesNothingMoreOnceTheCoresAreFull() {
        CoreContention full = new CoreContention(MEASURED, new Shares(1, 1));
        CoreContention overfull = new CoreContention(MEASURED, new Shares(50, 70));

        assertThat(overfull.onFixedCosts()).isEqualTo(full.onFixedCosts());
        assertThat(overfull.onAStepsRow()).isEqualTo(full.onAStepsRow());
        assertThat(overfull.onALoadersRow()).isEqualTo(full.onALoadersRow());
    }
}
