package dev.freshet.adsa.state;

import java.util.Collection;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that all states' caches share. Whoever overdraws it evicts the largest, so small states stay in memory. */
final class CacheBudget {
    private final long limitBytes;
    private final Collection<CachedState> states;
    private final AtomicLong usedBytes = new AtomicLong();

    CacheBudget(long limitBytes, Collection<CachedState> states) {
        this.limitBytes = limitBytes;
        this.states = states;
    }

    /** Whether a state of this size is likely to be evicted one day. */
    boolean isMuch(long bytes) {
        return bytes > limitBytes / 4;
    }

    void charge(long bytes) {
        if (bytes > 0 && usedBytes.addAndGet(bytes) > limitBytes) {
            makeRoom();
        }
    }

    private synchronized void makeRoom() {
        if (usedBytes.get() > limitBytes) {
            states.stream()
                    .max(Comparator.comparingLong(CachedState::sizeInBytes))
                    .ifPresent(largest -> usedBytes.addAndGet(-largest.evict()));
        }
    }
}
