package dev.freshet.adsa.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.adsa.forecast.Contention.Shares;
import org.junit.jupiter.api.Test;

class ContentionTest {
    private static final Shares MEASURED = new Shares(0.1, 0.2);

    @Test
    void leavesCostsAsMeasuredAtTheMeasuredLoad() {
        Contention same = new Contention(MEASURED, MEASURED);

        assertThat(same.onFixedCosts()).isEqualTo(1);
        assertThat(same.onAStepsRow()).isEqualTo(1);
        assertThat(same.onALoadersRow()).isEqualTo(1);
    }

    @Test
    void stepsAndLoadersSlowEachOtherMoreThanThemselves() {
        Contention busierSteps = new Contention(MEASURED, new Shares(0.4, 0.2));
        Contention busierLoaders = new Contention(MEASURED, new Shares(0.1, 0.5));

        assertThat(busierSteps.onFixedCosts()).isGreaterThan(1);
        assertThat(busierLoaders.onAStepsRow()).isGreaterThan(busierSteps.onAStepsRow());
        assertThat(busierSteps.onALoadersRow()).isGreaterThan(busierLoaders.onALoadersRow());
    }

    @Test
    void changesNothingMoreOnceTheCoresAreFull() {
        Contention full = new Contention(MEASURED, new Shares(1, 1));
        Contention overfull = new Contention(MEASURED, new Shares(50, 70));

        assertThat(overfull.onFixedCosts()).isEqualTo(full.onFixedCosts());
        assertThat(overfull.onAStepsRow()).isEqualTo(full.onAStepsRow());
        assertThat(overfull.onALoadersRow()).isEqualTo(full.onALoadersRow());
    }
}
