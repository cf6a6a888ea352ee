package dev.freshet.adsa.state;

import dev.freshet.engine.state.State;
import dev.freshet.engine.state.StateStore;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** State of any size, in a bounded heap. Only what {@link CheckpointStore} has saved outlives it. */
public final class DiskStateStore implements StateStore, AutoCloseable {
    private static final int HEAP_SHARE = 8;
    private static final long LARGEST_CACHE_BYTES = 512 << 20;

    private final Map<String, CachedState> states = new ConcurrentHashMap<>();
    private final RocksStore disk;
    private final CacheBudget budget;

    /** Works in the folder, whose parent must exist, with an eighth of the heap for its cache. */
    public DiskStateStore(Path folder) {
        this(folder, Math.min(LARGEST_CACHE_BYTES, Runtime.getRuntime().maxMemory() / HEAP_SHARE));
    }

    DiskStateStore(Path folder, long cacheBytes) {
        this.disk = new RocksStore(folder);
        this.budget = new CacheBudget(cacheBytes, states.values());
    }

    @Override
    public State open(String name) {
        return states.computeIfAbsent(name, absent -> new CachedState(name, disk, budget));
    }

    /** A store that starts as this one is now, in a folder that does not exist yet. */
    public DiskStateStore copy(Path target) {
        copyTo(target);
        return new DiskStateStore(target);
    }

    /** Copies all state to a new folder, unless there has never been any. Nothing may use the store meanwhile. */
    boolean copyTo(Path target) {
        states.values().forEach(CachedState::writeBack);
        if (!disk.isEmpty()) {
            disk.copyTo(target);
        }
        return !disk.isEmpty();
    }

    @Override
    public void close() {
        disk.close();
    }
}
