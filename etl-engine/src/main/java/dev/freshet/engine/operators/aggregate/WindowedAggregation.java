package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Hands each row to an aggregation once for each of its windows that is open. */
abstract sealed class WindowedAggregation implements Operator permits OpenWindows, ClosingWindows {
    /** A pack that is being worked through. */
    private record Pending(AggregateInputs operands, Column times, RowFailures failures) {}

    final WindowSpec window;
    final AggregateOperator aggregation;
    final int packSize;
    private final LongUnaryOperator grid;

    /** Pairs of a pending row and one of its windows. */
    private final int[] pairRows;

    private final long[] pairStarts;
    private int pairs;
    private @Nullable Pending pending;
    private int nextRow;

    WindowedAggregation(WindowSpec window, AggregateOperator aggregation, OperatorContext context) {
        this.window = window;
        this.aggregation = aggregation;
        this.packSize = context.packSize();
        this.grid = window.newGrid();
        this.pairRows = new int[packSize + Operation.TimeWindow.MOST_PER_ROW];
        this.pairStarts = new long[pairRows.length];
    }

    /** The start of the first window that takes a row, whose own windows start from {@code first} to {@code last}. */
    abstract long admit(RowPack rows, int row, long micros, long first, long last, Output out);

    void reject(RowPack rows, int row, String reason, Output out) {
        out.reject(rows, row, reason);
    }

    @Override
    public final void accept(int port, RowPack rows, Output out) {
        RowFailures failures = new RowFailures();
        pending = new Pending(
                aggregation.operands(rows, failures), rows.column(window.time().name()), failures);
        nextRow = 0;
        resume(out);
    }

    @Override
    public void endPosition(Output out) {
        aggregation.endPosition(out);
    }

    @Override
    public boolean hasMore() {
        return pending != null || aggregation.hasMore();
    }

    @Override
    public void resume(Output out) {
        if (pending != null) {
            addSome(pending, out);
        } else {
            aggregation.resume(out);
        }
    }

    private void addSome(Pending pack, Output out) {
        int size = pack.times().size();
        RowPack rows = pack.operands().rows();
        for (pairs = 0; nextRow < size && pairs < packSize; nextRow++) {
            if (pack.failures().has(nextRow)) {
                reject(rows, nextRow, pack.failures().reason(nextRow), out);
            } else if (pack.times().isNull(nextRow)) {
                reject(rows, nextRow, window.time().name() + " is NULL, so the row lies in no window", out);
            } else {
                pair(rows, nextRow, window.timeMicros(pack.times(), nextRow), out);
            }
        }
        aggregation.add(pack.operands().select(Arrays.copyOf(pairRows, pairs)), pairStarts);
        if (nextRow == size) {
            pending = null;
        }
    }

    private void pair(RowPack rows, int row, long micros, Output out) {
        long place = grid.applyAsLong(micros);
        long first = window.firstStart(place);
        long last = window.lastStart(place);
        if (!window.fit(first, last)) {
            reject(rows, row, "a window of this " + window.time().name() + " reaches outside the years 1 to 9999", out);
            return;
        }
        for (long start = admit(rows, row, micros, first, last, out); start <= last; start += window.slideMicros()) {
            pairRows[pairs] = row;
            pairStarts[pairs++] = start;
        }
    }
}
