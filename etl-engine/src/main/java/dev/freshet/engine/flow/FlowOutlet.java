package dev.freshet.engine.flow;

import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;

/** Where a flow leaves one commit group's results, in the order of log positions. One worker calls it at a time. */
public interface FlowOutlet {
    /** Whether it can take more. If not, the flow asks again after {@link Dataflow#wake}. */
    default boolean hasRoom() {
        return true;
    }

    /** Comes before rows of this position, once or more. It tells where their causes lead. */
    default void begin(Moment moment) {}

    /** Rows of a table, which belong to the position after the last that was completed. Tables take turns in any order. */
    void add(String table, RowPack rows);

    void reject(Reject reject);

    /** All of the group's rows and rejects through this position have been given. */
    void complete(Moment moment);
}
