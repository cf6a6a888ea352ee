package dev.freshet.adsa.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.warehouse.Claim;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class RecoveryCheckTest {
    /** A log that holds positions 11 to 50, each staged at a thousand times its number. */
    private final RecoveryCheck recovery = new RecoveryCheck(11, 50, position -> position * 1_000);

    private long start(List<Long> checkpoints, long fast, long slow) {
        return recovery.startPosition(new TreeSet<>(checkpoints), Map.of("fast", at(fast), "slow", at(slow)));
    }

    private static Claim at(long position) {
        return new Claim(1, position, position * 1_000);
    }

    @Test
    void startsFromTheNewestCheckpointThatNoGroupIsBehind() {
        assertThat(start(List.of(20L, 40L), 50, 39)).isEqualTo(20);
        assertThat(start(List.of(20L, 40L), 50, 40)).isEqualTo(40);
    }

    @Test
    void aWarehouseFromABackupIsAStop() {
        assertThatThrownBy(() -> start(List.of(20L), 50, 19))
                .hasMessageContaining("group slow at log position 19")
                .hasMessageContaining("wiped or restored");
    }

    @Test
    void aDataFolderFromABackupIsAStop() {
        assertThatThrownBy(() -> start(List.of(20L), 51, 30)).hasMessageContaining("the data folder is an older copy");
    }

    @Test
    void aWarehouseThatACloneWroteIsAStop() {
        assertThatThrownBy(() ->
                        recovery.startPosition(new TreeSet<>(List.of(20L)), Map.of("g", new Claim(1, 30, 30_001))))
                .hasMessageContaining("written by another copy of this data folder");
    }

    @Test
    void lostCheckpointsAreAStopUnlessTheLogIsWhole() {
        assertThatThrownBy(() -> start(List.of(), 30, 30)).hasMessageContaining("lost its checkpoint");
        assertThat(new RecoveryCheck(1, 50, position -> position * 1_000)
                        .startPosition(new TreeSet<>(), Map.of("g", at(30))))
                .isZero();
    }
}
