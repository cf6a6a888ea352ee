package dev.freshet.adsa.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.flow.FlowInlet;
import dev.freshet.records.block.LogEntry;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OutboxGateTest {
    /** Transactions of two entries each. */
    private final Queue<LogEntry> log = new ArrayDeque<>(LongStream.rangeClosed(1, 6)
            .mapToObj(position -> new LogEntry(position, 0, position % 2 == 0, List.of()))
            .toList());

    private boolean full;
    private final OutboxGate gate = new OutboxGate(() -> full);
    private final FlowInlet inlet = gate.guard(log::poll, 0);

    @Test
    void itClosesBetweenTransactionsAndOpensForThoseWhoWaitOrWhenThereIsRoom() {
        inlet.poll();
        full = true;
        assertThat(passing()).containsExactly(2L);
        assertThat(gate.holds(2)).isFalse();
        assertThat(gate.holds(3)).isTrue();
        assertThat(gate.hasReopened()).isFalse();

        gate.openThrough(4);
        assertThat(gate.hasReopened()).isTrue();
        assertThat(passing()).containsExactly(3L, 4L);

        full = false;
        assertThat(gate.hasReopened()).isTrue();
        assertThat(passing()).containsExactly(5L, 6L);
        assertThat(gate.hasReopened()).isFalse();
    }

    private List<Long> passing() {
        return Stream.generate(inlet::poll)
                .takeWhile(Objects::nonNull)
                .map(LogEntry::position)
                .toList();
    }
}
