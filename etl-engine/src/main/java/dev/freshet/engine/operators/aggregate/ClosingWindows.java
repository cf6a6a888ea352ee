package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.records.pack.RowPack;
import java.util.function.LongUnaryOperator;

/**
 * Windows that close once the {@link EventClock} has passed their end by the lateness, and are then forgotten.
 *
 * <p>A closed window is final. One that is open has always been so, and has missed no row: a retraction may be applied
 * to it without asking what became of the addition.
 */
final class ClosingWindows extends WindowedAggregation {
    private final long latenessMicros;
    private final LongUnaryOperator clockGrid;
    private final EventClock clock;
    private final LateRowTracker late;
    private final ClosedWindows closed;

    ClosingWindows(WindowSpec window, AggregateOperator aggregation, boolean changingInput, OperatorContext context) {
        super(window, aggregation, context);
        this.latenessMicros = window.latenessMicros().orElseThrow();
        this.clockGrid = window.newGrid();
        this.clock = new EventClock(window, context.state("clock"));
        this.late = new LateRowTracker(changingInput ? context.state("late rows") : null);
        this.closed = new ClosedWindows(aggregation.states(), firstOpenStart());
    }

    @Override
    long admit(RowPack rows, int row, long micros, long first, long last, Output out) {
        clock.see(micros, rows.isRetraction(row), out.moment());
        long firstOpen = firstOpenStart();
        if (first >= firstOpen) {
            late.release(out);
            return first;
        }
        long lastClosed = Math.min(last, firstOpen - window.slideMicros());
        late.report(rows, row, new LateRowTracker.Miss(window.describe(lastClosed), lastClosed < last, remedy()), out);
        return firstOpen;
    }

    @Override
    void reject(RowPack rows, int row, String reason, Output out) {
        late.release(out);
        super.reject(rows, row, reason, out);
    }

    @Override
    public void endPosition(Output out) {
        late.release(out);
        clock.endPosition(out.moment());
        super.endPosition(out);
        closed.extendTo(firstOpenStart());
    }

    @Override
    public boolean hasMore() {
        return super.hasMore() || closed.mayHoldState();
    }

    @Override
    public void resume(Output out) {
        if (super.hasMore()) {
            super.resume(out);
        } else {
            closed.dropState(packSize);
        }
    }

    private long firstOpenStart() {
        return window.firstStart(clockGrid.applyAsLong(clock.nowMicros() - latenessMicros));
    }

    /** The first release let a mistyped year move the clock, and no lateness makes up for that. */
    private String remedy() {
        return clock.isFarAhead()
                ? "a row of " + window.format(clock.nowMicros())
                        + " closed it, so fill the step's tables anew with \"freshet rebuild\""
                : "allow more lateness";
    }
}
