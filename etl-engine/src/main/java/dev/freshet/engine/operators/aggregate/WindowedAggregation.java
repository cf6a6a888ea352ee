package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Times;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Hands each row to an aggregation once for each of its windows that is open, and makes it forget those that close.
 *
 * <p>A closed window is final. One that is open has always been so, and has missed no row: a retraction may be applied
 * to it without asking what became of the addition.
 */
final class WindowedAggregation implements Operator {
    /** A pack that is being worked through. */
    private record Pending(Operands operands, Column times, RowFailures failures) {}

    private final Window window;
    private final Aggregation aggregation;
    private final EventClock clock;
    private final LateChanges late;
    private final ClosedWindows closed;
    private final int packSize;
    /** Pairs of a pending row and one of its windows. */
    private final int[] pairRows;

    private final long[] pairStarts;
    private int pairs;
    private @Nullable Pending pending;
    private int nextRow;

    WindowedAggregation(Window window, Aggregation aggregation, boolean changingInput, OperatorContext context) {
        this.window = window;
        this.aggregation = aggregation;
        this.clock = new EventClock(context.state("clock"));
        this.late = new LateChanges(changingInput ? context.state("late rows") : null);
        this.closed = new ClosedWindows(aggregation.states(), window.firstOpenStart(clock.nowMicros()));
        this.packSize = context.packSize();
        this.pairRows = new int[packSize + Window.MOST_PER_ROW];
        this.pairStarts = new long[pairRows.length];
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        RowFailures failures = new RowFailures();
        pending = new Pending(
                aggregation.operands(rows, failures), rows.column(window.time().name()), failures);
        nextRow = 0;
        resume(out);
    }

    @Override
    public void endPosition(Output out) {
        late.release(out);
        clock.endPosition(out.moment());
        aggregation.endPosition(out);
        closed.extendTo(window.firstOpenStart(clock.nowMicros()));
    }

    @Override
    public boolean hasMore() {
        return pending != null || aggregation.hasMore() || closed.mayHoldState();
    }

    @Override
    public void resume(Output out) {
        if (pending != null) {
            addSome(pending, out);
        } else if (aggregation.hasMore()) {
            aggregation.resume(out);
        } else {
            closed.dropState(packSize);
        }
    }

    private void addSome(Pending pack, Output out) {
        int size = pack.times().size();
        for (pairs = 0; nextRow < size && pairs < packSize; nextRow++) {
            String failure = failure(pack, nextRow);
            if (failure == null) {
                place(pack.operands().rows(), nextRow, window.timeMicros(pack.times(), nextRow), out);
            } else {
                late.release(out);
                out.reject(pack.operands().rows(), nextRow, failure);
            }
        }
        aggregation.add(pack.operands().select(Arrays.copyOf(pairRows, pairs)), pairStarts);
        if (nextRow == size) {
            pending = null;
        }
    }

    private @Nullable String failure(Pending pack, int row) {
        if (pack.failures().has(row)) {
            return pack.failures().reason(row);
        } else if (pack.times().isNull(row)) {
            return window.time().name() + " is NULL, so the row lies in no window";
        }
        long micros = window.timeMicros(pack.times(), row);
        boolean fits = window.firstStart(micros) >= Times.MIN_MICROS
                && window.lastStart(micros) + window.sizeMicros() <= Times.MAX_MICROS;
        return fits ? null : "a window of this " + window.time().name() + " reaches outside the years 1 to 9999";
    }

    private void place(RowPack rows, int row, long micros, Output out) {
        clock.see(micros, out.moment());
        long first = window.firstStart(micros);
        long last = window.lastStart(micros);
        long firstOpen = window.firstOpenStart(clock.nowMicros());
        if (first < firstOpen) {
            long lastClosed = Math.min(last, firstOpen - window.slideMicros());
            late.report(rows, row, window.describe(lastClosed), lastClosed < last, out);
        } else {
            late.release(out);
        }
        for (long start = Math.max(first, firstOpen); start <= last; start += window.slideMicros()) {
            pairRows[pairs] = row;
            pairStarts[pairs++] = start;
        }
    }
}
