package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Recalling;
import dev.freshet.records.pack.RowPack;
import java.util.function.Consumer;

/** Windows with no lateness. They never close, so they take every row and are groups like any others. */
final class OpenWindows extends WindowedAggregation implements Recalling {
    OpenWindows(WindowSpec window, AggregateOperator aggregation, OperatorContext context) {
        super(window, aggregation, context);
    }

    @Override
    long admit(RowPack rows, int row, long micros, long first, long last, Output out) {
        return first;
    }

    @Override
    public void recall(Consumer<RowPack> sink) {
        aggregation.recall(sink);
    }
}
