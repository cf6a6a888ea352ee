package dev.freshet.flink.state;

import static java.util.Objects.requireNonNull;

import dev.freshet.records.bytes.DamagedBytesException;
import org.jspecify.annotations.Nullable;

/** A range of one state's keys, from its own first key up to the next page's. Its entries come and go with the cache. */
final class StatePage {
    private final long number;
    private final byte[] firstKey;
    private final PageStore pageStore;
    private final PageCache cache;
    private @Nullable PageEntries entries;
    private long chargedBytes;
    private boolean changed;

    StatePage(long number, byte[] firstKey, PageStore pageStore, PageCache cache) {
        this.number = number;
        this.firstKey = firstKey;
        this.pageStore = pageStore;
        this.cache = cache;
    }

    long number() {
        return number;
    }

    byte[] firstKey() {
        return firstKey;
    }

    PageEntries entries() {
        if (entries != null) {
            return entries;
        }
        byte[] stored = pageStore.get(number);
        if (stored == null) {
            throw new DamagedBytesException(
                    "page " + number + " of a step's state is missing; go on from another checkpoint");
        }
        PageEntries read = PageEntries.decode(stored);
        hold(read);
        return read;
    }

    /** Says that the page now has these entries, which may be the ones that it gave out. */
    void change(PageEntries now) {
        hold(now);
        if (!changed) {
            changed = true;
            cache.changed(this);
        }
    }

    void writeBack() {
        if (changed) {
            pageStore.put(number, requireNonNull(entries).encode());
            changed = false;
        }
    }

    void evict() {
        writeBack();
        cache.charge(-chargedBytes);
        chargedBytes = 0;
        entries = null;
    }

    /** It keeps its place in the cache, and is charged for it, until its turn to go. */
    void delete() {
        changed = false;
        pageStore.remove(number);
    }

    private void hold(PageEntries held) {
        if (entries == null) {
            cache.loaded(this);
        }
        entries = held;
        cache.charge(held.heapBytes() - chargedBytes);
        chargedBytes = held.heapBytes();
    }
}
