package dev.freshet.adsa.updates;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RisingSeriesTest {
    private final RisingSeries series = new RisingSeries();

    @Test
    void aValueThatStandsKeepsItsFirstAndLastMoment() {
        series.add(1, 7);
        for (long nanos = 10; nanos <= 90; nanos++) {
            series.add(nanos, 8);
        }
        series.add(95, 5);
        series.add(100, 9);

        assertThat(series.size()).isEqualTo(4);
        assertThat(series.valueAt(0)).isEmpty();
        assertThat(series.valueAt(99)).hasValue(8);
        assertThat(series.firstNanosAbove(7)).hasValue(10);
        assertThat(series.lastNanosAtMost(8)).hasValue(95);
        assertThat(series.firstNanosAbove(9)).isEmpty();
    }

    @Test
    void aLongHistoryStaysSmallAndIsNeverOverstated() {
        long now = 1_000_000;
        for (long nanos = 0; nanos <= now; nanos++) {
            series.add(nanos, nanos);
        }

        assertThat(series.size()).isLessThan(1_500);
        for (long age = 0; age < now; age = 2 * age + 1) {
            assertThat(series.valueAt(now - age).orElseThrow()).isBetween(now - age - age / 50, now - age);
        }
    }
}
