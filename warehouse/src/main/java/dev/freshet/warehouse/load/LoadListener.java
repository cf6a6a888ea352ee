package dev.freshet.warehouse.load;

import dev.freshet.records.FreshetException;

/** Hears from a loader, on the loader's threads and with none of its locks held. No method may block. */
public interface LoadListener {
    /** The warehouse has everything through a new position. Calls come in order of position. */
    void loaded(LoadedCommit commit);

    /** The loader was out of room, and has some again. */
    default void roomAgain() {}

    /** An outage or a halt has begun, has another reason now, or is over. */
    default void statusChanged(LoadStatus status) {}

    /** The loader has stopped for good. */
    void failed(FreshetException cause);
}
