package dev.freshet.engine.step;

import dev.freshet.engine.state.State;
import dev.freshet.records.pack.RowPack;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** An operator that can start from rows which it did not put out itself, as an existing table holds them. */
public interface Adopting {
    /** Rows that can be read any number of times. */
    interface Rows {
        void forEach(Consumer<RowPack> sink);

        default Rows map(UnaryOperator<RowPack> change) {
            return sink -> forEach(rows -> sink.accept(change.apply(rows)));
        }
    }

    /** The output columns without which its state cannot be made. */
    List<String> needs();

    /**
     * Makes the state that would have given these rows. Columns that no table holds are NULL.
     *
     * @param scratch an empty state, which is thrown away
     * @throws dev.freshet.records.type.BadValueException if no state would
     */
    void adopt(Rows rows, State scratch);

    /** The column in which it hands out numbers, which must never be handed out again. */
    default Optional<String> numbered() {
        return Optional.empty();
    }

    /** Those of its rows that stand for a current row of its input, with the values that they had there. */
    default RowPack asInput(RowPack rows) {
        return rows;
    }

    /** Its columns that equal one of the row that was looked up, each with its name there. */
    default Map<String, String> matched() {
        return Map.of();
    }
}
