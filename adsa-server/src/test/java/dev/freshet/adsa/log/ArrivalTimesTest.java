package dev.freshet.adsa.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ArrivalTimesTest {
    @Test
    void aWaitIsNeverUnderstatedAndOverstatedByAHundredthAtMost() {
        ArrivalTimes arrivals = new ArrivalTimes();
        int last = 100_000;
        long now = last * 1_000L;
        for (int number = 1; number <= last; number++) {
            arrivals.add(number, number * 1_000L);
        }
        for (int done = 0; done < last; done += 997) {
            arrivals.doneThrough(done);
            int truth = last - (done + 1);
            assertThat(arrivals.longestWait(now).toMillis()).isBetween((long) truth, truth + last / 100L);
        }
        arrivals.doneThrough(last);
        assertThat(arrivals.longestWait(now)).isZero();
        assertThat(arrivals.sinceNewest(now + 5_000)).isEqualTo(Duration.ofMillis(5));
    }
}
