package dev.freshet.adsa.runtime;

import dev.freshet.adsa.state.CheckpointStore;
import dev.freshet.engine.state.StateStore;
import java.util.NavigableSet;

/** Where a {@link SteppedStagingArea} keeps state across restarts. The methods are those of {@link CheckpointStore}. */
public interface CheckpointShelf {
    NavigableSet<Long> positions();

    StateStore restore(long position);

    /** Saves the store that was last restored. */
    void save(long position);

    void removeBefore(long position);

    /** Drops the store that was last restored, as the end of a process does. */
    void abandon();
}
