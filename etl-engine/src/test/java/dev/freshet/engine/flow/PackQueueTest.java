package dev.freshet.engine.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.flow.driver.QueueElement;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PackQueueTest {
    private static final Moment MOMENT = new Moment(LogEntry.tick(1, 0));
    private static final int ROWS = 1_000;

    private final QueueMemory memory = new QueueMemory();
    private final PackQueue queue = new PackQueue(memory);
    private final List<QueueElement> arrivals = new ArrayList<>();
    private final long emptyBytes = memory.bytes();

    private static QueueElement.Rows rows() {
        Column numbers = Column.ofLongs(Type.BIGINT, new long[ROWS], null);
        return new QueueElement.Rows(MOMENT, RowPack.of(Schema.parse("n: bigint"), List.of(numbers), ROWS));
    }

    @Test
    void readersShareOneCopyUntilTheLastHasReadIt() {
        PackQueue.Head fast = queue.newHead(arrivals::add);
        PackQueue.Head slow = queue.newHead(arrivals::add);
        QueueElement delivery = rows();
        queue.add(delivery);
        long held = memory.bytes();
        assertThat(fast.peek()).isSameAs(delivery);
        fast.advance();
        assertThat(arrivals).containsExactly(delivery, delivery);
        assertThat(fast.peek()).isNull();
        assertThat(memory.bytes()).isEqualTo(held);
        assertThat(slow.peek()).isSameAs(delivery);
        slow.advance();
        assertThat(memory.bytes()).isEqualTo(emptyBytes);
    }

    @Test
    void aViewOfQueuedColumnsCostsNoSecondCopy() {
        queue.newHead(arrivals::add);
        QueueElement.Rows whole = rows();
        queue.add(whole);
        long held = memory.bytes();
        queue.add(new QueueElement.Rows(MOMENT, whole.rows().select(new int[] {7})));
        assertThat(held).isGreaterThan(ROWS * Long.BYTES);
        assertThat(memory.bytes() - held).isLessThan(200);
    }

    @Test
    void pagesGrowInABurstAndShrinkWhenItIsOver() {
        PackQueue.Head head = queue.newHead(arrivals::add);
        QueueElement end = new QueueElement.End(MOMENT);
        for (int i = 0; i < 3_000; i++) {
            queue.add(end);
        }
        for (int i = 0; i < 3_000; i++) {
            head.advance();
        }
        assertThat(memory.bytes()).isEqualTo(emptyBytes * 2_048 / PackQueue.SMALLEST_PAGE);
        for (int i = 0; i < 3_000; i++) {
            queue.add(end);
            head.advance();
        }
        assertThat(memory.bytes()).isEqualTo(emptyBytes);
    }
}
