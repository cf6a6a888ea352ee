package dev.freshet.queueing.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.apache.commons.math3.special.Beta;
import org.apache.commons.math3.special.Gamma;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TailProbabilitiesTest {
    private static final int GREATEST = 2_000;

    @ParameterizedTest
    @ValueSource(doubles = {0, 1e-9, 0.7, 40, 1_900, 1e12})
    void poissonTailsAreTheIncompleteGammaFunction(double mean) {
        TailProbabilities tails = TailProbabilities.poisson(mean, GREATEST);
        for (int count = 1; count <= GREATEST; count += 1 + count / 50) {
            assertThat(tails.atLeast(count)).isCloseTo(Gamma.regularizedGammaP(count, mean), within(1e-11));
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 0.5", "9, 1", "30, 0.999", "2000, 0.02", "2000, 1e-7"})
    void binomialTailsAreTheIncompleteBetaFunction(int trials, double chance) {
        TailProbabilities tails = TailProbabilities.binomial(trials, chance);
        for (int count = 1; count <= trials; count += 1 + count / 50) {
            assertThat(tails.atLeast(count))
                    .isCloseTo(Beta.regularizedBeta(chance, count, trials - count + 1), within(1e-11));
        }
        assertThat(tails.atLeast(trials + 1)).isZero();
    }
}
