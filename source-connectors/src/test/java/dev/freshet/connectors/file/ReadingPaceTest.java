package dev.freshet.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadingPaceTest {
    private static final Duration WORK = Duration.ofMillis(5);
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private final ReadingPace pace = new ReadingPace(0);

    @ParameterizedTest
    @CsvSource({"0, 0", "99999, 0", "100000, 5", "260000, 20", "450000, 40", "90000000, 40"})
    void theFurtherAheadAReaderIsTheLongerItRestsUpToALimit(long leadRows, long millis) {
        assertThat(pace.restAfter(WORK, 1_000 + leadRows, 1_000, SECOND)).isEqualTo(Duration.ofMillis(millis));
    }

    @Test
    void itRestsOnlyWhileTheWarehouseIsAtWork() {
        assertThat(pace.restAfter(WORK, 500_000, 10, SECOND)).isPositive();
        assertThat(pace.restAfter(WORK, 600_000, 10, 2 * SECOND)).isPositive();
        assertThat(pace.restAfter(WORK, 700_000, 10, 4 * SECOND)).isZero();
        assertThat(pace.restAfter(WORK, 800_000, 20, 5 * SECOND)).isPositive();
    }
}
