package dev.freshet.flink.state;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;

/** The heap that the pages of one task share. Those that came first leave first. */
public final class PageCache {
    private final long limitBytes;
    private final Deque<StatePage> loaded = new ArrayDeque<>();
    private final Set<StatePage> changed = new LinkedHashSet<>();
    private long usedBytes;

    public PageCache(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** Brings the page stores up to date, as a checkpoint needs them. */
    public void writeBack() {
        changed.forEach(StatePage::writeBack);
        changed.clear();
    }

    /** Called only between two uses of the state, so that no page goes while it is being changed. */
    void makeRoom() {
        while (usedBytes > limitBytes) {
            loaded.removeFirst().evict();
        }
    }

    void loaded(StatePage page) {
        loaded.add(page);
    }

    void changed(StatePage page) {
        changed.add(page);
    }

    void charge(long bytes) {
        usedBytes += bytes;
    }
}
