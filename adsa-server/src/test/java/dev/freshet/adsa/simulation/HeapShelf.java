package dev.freshet.adsa.simulation;

import dev.freshet.adsa.runtime.CheckpointShelf;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.state.StateStore;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** A model of {@link dev.freshet.adsa.state.CheckpointStore}: copies of state in the heap. */
final class HeapShelf implements CheckpointShelf {
    private final NavigableMap<Long, HeapStateStore> saved = new TreeMap<>();
    private HeapStateStore working;

    @Override
    public NavigableSet<Long> positions() {
        return new TreeSet<>(saved.keySet());
    }

    @Override
    public StateStore restore(long position) {
        saved.tailMap(position, false).clear();
        working = saved.computeIfAbsent(position, none -> new HeapStateStore()).copy();
        return working;
    }

    @Override
    public void save(long position) {
        saved.put(position, working.copy());
    }

    @Override
    public void removeBefore(long position) {
        saved.headMap(position).clear();
    }

    @Override
    public void abandon() {
        working = null;
    }
}
