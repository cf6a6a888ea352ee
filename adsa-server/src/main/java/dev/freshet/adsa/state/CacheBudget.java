package dev.freshet.adsa.state;

import java.util.Collection;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that all states' caches share. Whoever overdraws it evicts the states that nobody has read since the last
 * time, and then the largest if need be. Small states stay in memory.
 */
final class CacheBudget {
    private static final long MOST_TOP_BYTES = 2 << 20;
    private static final int SMALL_SHARE = 8;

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

    /** What one state's {@link TopEntries} may take, and its {@link DeletedRanges} too: enough for a full block's rows. */
    long forScans() {
        return Math.min(MOST_TOP_BYTES, limitBytes / 8);
    }

    /** The bytes are negative where a cache has shrunk. */
    void charge(long bytes) {
        if (bytes != 0 && usedBytes.addAndGet(bytes) > limitBytes) {
            makeRoom();
        }
    }

    void refund(long bytes) {
        usedBytes.addAndGet(-bytes);
    }

    private synchronized void makeRoom() {
        if (!isOverdrawn()) {
            return;
        }
        for (CachedState state : states) {
            if (!state.takeReadMark() && state.sizeInBytes() > limitBytes / SMALL_SHARE) {
                refund(state.evict());
            }
        }
        if (isOverdrawn()) {
            states.stream()
                    .max(Comparator.comparingLong(CachedState::sizeInBytes))
                    .ifPresent(largest -> refund(largest.evict()));
        }
    }

    private boolean isOverdrawn() {
        return usedBytes.get() > limitBytes;
    }
}
