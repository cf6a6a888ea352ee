package dev.freshet.engine.step;

import dev.freshet.records.pack.RowPack;
import java.util.function.Consumer;

/** An operator that can list its current rows from its state, for a step or table that is added behind it. */
public interface Recalling {
    void recall(Consumer<RowPack> sink);

    /** Whether those are only the rows that it adds to its input's. */
    default boolean alsoPassesInput() {
        return false;
    }
}
