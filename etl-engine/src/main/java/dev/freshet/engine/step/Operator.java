package dev.freshet.engine.step;

import dev.freshet.records.pack.RowPack;

/**
 * Turns packs into packs. It knows nothing of threads, queues or clocks, and is called by one thread at a time.
 *
 * <p>What it puts out must depend on its input rows and on where log positions end, never on how rows are cut into
 * packs. When a position has ended, all that it needs to remember must be in its {@link
 * dev.freshet.engine.state.State}: after a restart a new operator goes on from there.
 */
public interface Operator {
    /**
     * Takes the next rows of the input with this {@linkplain Input#port port}. There is at least one.
     *
     * <p>It evaluates its expressions before it changes or puts out anything: if their values outgrow memory, the call
     * ends there, and the same rows come again in smaller packs.
     */
    void accept(int port, RowPack rows, Output out);

    /** Called for every log position, rows or no rows, once all inputs are complete through it. */
    default void endPosition(Output out) {}

    /**
     * Whether the last call left work for {@link #resume}. An operator with much to put out does a pack's worth at a
     * time, so that memory stays bounded; it gets no input meanwhile.
     */
    default boolean hasMore() {
        return false;
    }

    default void resume(Output out) {}
}
