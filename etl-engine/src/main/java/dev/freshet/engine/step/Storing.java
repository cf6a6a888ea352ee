package dev.freshet.engine.step;

import dev.freshet.records.type.Schema;
import java.util.List;

/** An operator that stores values of its output columns, and can carry them over when columns come, go or widen. */
public interface Storing {
    /** The columns of each kind of row that it stores, in their stored order. */
    List<Schema> layouts();

    /** Rewrites the state that the step has left under an earlier plan. There is one of these for each layout. */
    void reshape(List<Relayout> relayouts);
}
