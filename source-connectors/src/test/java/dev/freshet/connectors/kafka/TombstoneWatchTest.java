package dev.freshet.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TombstoneWatchTest {
    private static final Instant NOW = Instant.parse("2026-02-03T09:00:00Z");
    private static final Duration DAY = Duration.ofDays(1);

    /** Offset 10 and one more are fetched. Ages are in hours, and tombstones last for 24. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            # caught up, age of 10, next offset, its age, position, in doubt
            48, 40, 11, 30, 12, false
            48, 40, 13, 1,  14, true
            48, 40, 11, 30, 13, true
            48, 20, 13, 1,  14, false
            20, 99, 13, 99, 14, false
            48, -9, 13, 1,  14, true
              , 99, 13, 1,  14, false
              , 99, 13, 30, 14, true
              , 99, 11, 99, 13, false
            """)
    void aGapIsInDoubtOnlyIfItMayBeOlderThanATombstoneLasts(
            Integer caughtUp, int firstAge, long next, int nextAge, long position, boolean inDoubt) {
        TombstoneWatch watch = new TombstoneWatch(
                Optional.ofNullable(caughtUp).map(TombstoneWatchTest::ago), InstantSource.fixed(NOW));
        var messages = List.of(
                PartitionMergeTest.message(0, 10, ago(firstAge).toEpochMilli()),
                PartitionMergeTest.message(0, next, ago(nextAge).toEpochMilli()));
        assertThat(watch.findGap(0, 10, messages, position, DAY).isPresent()).isEqualTo(inDoubt);
    }

    @Test
    void aReaderThatKeepsUpIsNotStoppedByAVeryShortRetentionButOneThatFallsBehindIs() {
        TombstoneWatch watch = new TombstoneWatch(Optional.empty(), InstantSource.fixed(NOW));
        watch.caughtUp(NOW.minusSeconds(2));
        assertThat(watch.findGap(0, 10, List.of(), 12, Duration.ZERO)).isEmpty();
        watch.caughtUp(ago(25));
        assertThat(watch.findGap(0, 12, List.of(), 15, DAY)).contains(new TombstoneWatch.Gap(0, 12, 14, ago(25)));
    }

    private static Instant ago(int hours) {
        return NOW.minus(Duration.ofHours(hours));
    }
}
