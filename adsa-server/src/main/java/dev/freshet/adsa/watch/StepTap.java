package dev.freshet.adsa.watch;

import dev.freshet.engine.flow.driver.RowWatcher;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.pack.JsonFormatter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The newest rows of a step. All that the flow does for it is to leave a reference to each pack, pushing out the oldest:
 * a slow reader misses rows, and holds nothing up.
 */
public final class StepTap implements RowWatcher {
    /**
     * What a reader has not yet seen.
     *
     * @param next the number to ask from next time
     * @param missed the rows that went by before these
     * @param unread columns that no step or table reads, and that therefore are not computed
     */
    public record Rows(long next, long missed, List<String> unread, List<Row> rows) {}

    /** {@code sign} is -1 for a row that is taken back. The row is JSON as text, so that numbers keep their digits. */
    public record Row(int sign, String json) {}

    private record Held(long first, RowPack rows) {
        long end() {
            return first + rows.size();
        }
    }

    static final int MOST_ROWS = 1_000;
    private static final long MOST_BYTES = 8 << 20;

    private final Schema shown;
    private final int[] columns;
    private final List<String> unread;
    private final Deque<Held> held = new ArrayDeque<>();
    private long heldBytes;
    private long seen;

    StepTap(PlanNode node) {
        Schema all = node.shape().schema();
        List<String> visible = node.shape().visible();
        shown = all.select(visible.stream().filter(node.wanted()::contains).toList());
        columns = all.indexesOf(shown.names());
        unread = visible.stream().filter(name -> !node.wanted().contains(name)).toList();
    }

    @Override
    public synchronized void saw(Moment moment, RowPack rows) {
        held.addLast(new Held(seen, rows));
        seen += rows.size();
        heldBytes += rows.retainedBytes();
        while (held.size() > 1
                && (heldBytes > MOST_BYTES || seen - held.getFirst().end() >= MOST_ROWS)) {
            heldBytes -= held.removeFirst().rows().retainedBytes();
        }
    }

    /** The rows from that number on, as far as they are still held; with a negative number, none but those to come. */
    Rows from(long number) {
        List<Held> packs;
        long end;
        synchronized (this) {
            packs = List.copyOf(held);
            end = seen;
        }
        long wanted = number < 0 ? end : Math.min(number, end);
        List<Row> rows = new ArrayList<>();
        for (Held pack : packs) {
            RowPack visible = pack.rows().withColumns(shown, List.of(pack.rows().columns(columns)));
            for (long at = Math.max(pack.first(), Math.max(wanted, end - MOST_ROWS)); at < pack.end(); at++) {
                int row = (int) (at - pack.first());
                rows.add(new Row(visible.sign(row), JsonFormatter.format(visible, row)));
            }
        }
        return new Rows(end, end - wanted - rows.size(), unread, rows);
    }
}
