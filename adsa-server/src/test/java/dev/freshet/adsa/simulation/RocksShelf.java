package dev.freshet.adsa.simulation;

import dev.freshet.adsa.runtime.CheckpointShelf;
import dev.freshet.adsa.state.CheckpointStore;
import dev.freshet.adsa.state.DiskStateStore;
import dev.freshet.engine.state.StateStore;
import java.nio.file.Path;
import java.util.NavigableSet;

/** The product's checkpoints, in a real folder. */
final class RocksShelf implements CheckpointShelf {
    private final Path folder;
    private DiskStateStore working;

    RocksShelf(Path folder) {
        this.folder = folder;
    }

    @Override
    public NavigableSet<Long> positions() {
        return checkpoints().positions();
    }

    @Override
    public StateStore restore(long position) {
        working = checkpoints().restore(position);
        return working;
    }

    @Override
    public void save(long position) {
        checkpoints().save(position, working);
    }

    @Override
    public void removeBefore(long position) {
        checkpoints().removeBefore(position);
    }

    @Override
    public void abandon() {
        if (working != null) {
            working.close();
            working = null;
        }
    }

    private CheckpointStore checkpoints() {
        return new CheckpointStore(folder, Scenario.LOG_ID);
    }
}
