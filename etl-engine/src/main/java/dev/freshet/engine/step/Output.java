package dev.freshet.engine.step;

import dev.freshet.engine.expr.RowFailures;
import dev.freshet.records.pack.RowPack;
import java.util.stream.IntStream;

/** Where an operator puts its results. */
public interface Output {
    /** The log position that is being worked on. */
    Moment moment();

    /** Passes rows on. An empty pack does nothing. */
    void emit(RowPack rows);

    /**
     * Reports a row of the input as rejected, so that a replay may bring it again. A retraction is not reported: it takes
     * back a row that was reported when it came.
     */
    void reject(RowPack rows, int row, String reason);

    /** Reports a row that must not be fed in again, as it is the step's own or has had an effect already. */
    default void report(RowPack rows, int row, String reason) {
        reject(rows, row, reason);
    }

    /** Reports what is no row of a pack, such as a line that could not be read. */
    void reject(String origin, String reason, String text);

    /** Rejects the input's rows that failed, and emits the others' results. The two packs line up row by row. */
    default void emitUnlessFailed(RowPack input, RowPack results, RowFailures failures) {
        if (failures.isEmpty()) {
            emit(results);
            return;
        }
        rejectFailed(input, failures);
        emit(results.select(IntStream.range(0, input.size())
                .filter(row -> !failures.has(row))
                .toArray()));
    }

    default void rejectFailed(RowPack input, RowFailures failures) {
        for (int row = 0; !failures.isEmpty() && row < input.size(); row++) {
            if (failures.has(row)) {
                reject(input, row, failures.reason(row));
            }
        }
    }
}
