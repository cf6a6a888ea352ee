package dev.freshet.engine.sort;

import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Sorted runs as one. Of equal keys, those of the earlier run come first. A run is freed once it is read. */
final class MergeCursor extends RecordCursor {
    private static final class Head {
        final int number;
        final SpillingList run;
        final RecordCursor records;
        long prefix;

        Head(int number, SpillingList run) {
            this.number = number;
            this.run = run;
            this.records = run.read();
        }
    }

    private final PriorityQueue<Head> waiting = new PriorityQueue<>(MergeCursor::order);
    private @Nullable Head shown;

    MergeCursor(List<SpillingList> runs) {
        for (int i = 0; i < runs.size(); i++) {
            advance(new Head(i, runs.get(i)));
        }
    }

    @Override
    public boolean next() {
        if (shown != null) {
            advance(shown);
        }
        shown = waiting.poll();
        if (shown == null) {
            return false;
        }
        show(shown.records);
        return true;
    }

    private void advance(Head head) {
        if (head.records.next()) {
            head.prefix = head.records.prefix();
            waiting.add(head);
        } else {
            head.run.clear();
        }
    }

    private static int order(Head one, Head other) {
        int byKey = one.prefix != other.prefix
                ? Long.compare(one.prefix, other.prefix)
                : one.records.compareKeys(other.records);
        return byKey != 0 ? byKey : Integer.compare(one.number, other.number);
    }
}
