package dev.freshet.adsa.simulation;

import dev.freshet.adsa.runtime.CheckpointShelf;
import dev.freshet.engine.state.StateStore;
import java.util.NavigableSet;

/** Lets the process die around each change to its checkpoints, before or after the log's thread has had a turn. */
record CrashingShelf(CheckpointShelf shelf, Chance chance, Runnable stepLog) implements CheckpointShelf {
    @Override
    public NavigableSet<Long> positions() {
        return shelf.positions();
    }

    @Override
    public StateStore restore(long position) {
        return shelf.restore(position);
    }

    @Override
    public void save(long position) {
        amidCrashes(() -> shelf.save(position));
    }

    @Override
    public void removeBefore(long position) {
        amidCrashes(() -> shelf.removeBefore(position));
    }

    @Override
    public void abandon() {
        shelf.abandon();
    }

    private void amidCrashes(Runnable change) {
        if (chance.oneIn(2)) {
            stepLog.run();
        }
        perhapsCrash();
        change.run();
        perhapsCrash();
    }

    private void perhapsCrash() {
        if (chance.strikes(Fault.CRASH_AT_CHECKPOINT)) {
            throw new Crash();
        }
    }
}
