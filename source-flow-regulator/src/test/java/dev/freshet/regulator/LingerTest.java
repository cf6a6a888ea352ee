package dev.freshet.regulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LingerTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "1250, 1", "100000, 1", "150000, 10", "5000000, 10"})
    void byDefaultOnlyAProgramThatRunsFlatOutHasItsBlocksKeptOpen(long commitsPerSecond, long millis) {
        assertThat(millisOpen(Linger.DEFAULT, commitsPerSecond)).isEqualTo(millis);
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "5000000, 0", "1, 3", "5000000, 3"})
    void oneThatIsSetHoldsAtAnyRate(long commitsPerSecond, long millis) {
        assertThat(millisOpen(Linger.exactly(Duration.ofMillis(millis)), commitsPerSecond))
                .isEqualTo(millis);
    }

    private static long millisOpen(Linger linger, long commitsPerSecond) {
        long millis = 0;
        while (linger.nanosFor(1 + commitsPerSecond * millis / 1_000) > millis * 1_000_000) {
            millis++;
        }
        return millis;
    }
}
