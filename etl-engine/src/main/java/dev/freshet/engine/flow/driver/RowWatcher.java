package dev.freshet.engine.flow.driver;

import dev.freshet.engine.step.Moment;
import dev.freshet.records.pack.RowPack;

/** Sees what a source or step puts out, in order, on the worker that made it. The step waits for it. */
@FunctionalInterface
public interface RowWatcher {
    void saw(Moment moment, RowPack rows);
}
