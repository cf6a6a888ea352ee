package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class CopyScheduleTest {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private final CopySchedule schedule = new CopySchedule(() -> this.now);
    private long now;

    @Test
    void aTableThatIsOftenInDoubtWaitsByTheTimeThatItsCopyTakes() {
        assertThat(pauseAfterCopyOf(100 * SECOND)).isZero();
        for (int doubt = 0; doubt < 30; doubt++) {
            pauseAfterCopyOf(0);
        }
        assertThat(pauseAfterCopyOf(0)).isEqualTo(SECOND / 4);
        assertThat(pauseAfterCopyOf(2 * SECOND)).isEqualTo(8 * SECOND);
        assertThat(pauseAfterCopyOf(100 * SECOND)).isEqualTo(60 * SECOND);
    }

    private long pauseAfterCopyOf(long nanos) {
        schedule.readingBegins();
        now += nanos;
        schedule.readingEnds();
        schedule.doubted();
        long doubted = now;
        while (!schedule.isDue()) {
            now += SECOND / 4;
        }
        return now - doubted;
    }
}
