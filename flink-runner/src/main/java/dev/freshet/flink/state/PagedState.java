package dev.freshet.flink.state;

import dev.freshet.engine.state.State;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An ordered map, cut into pages. Flink's state can neither seek nor keep keys in order, which joins, lookups and
 * extremes need; and a page costs it one write, however many of its entries have changed since the last checkpoint.
 */
final class PagedState implements State {
    private static final int PAGE_BYTES = 4 << 10;
    private static final byte[] LEAST_KEY = {};

    private final String name;
    private final ShardState shard;
    private final PageCache cache;
    /** By first key. The first page, where there are any, starts at the least key and is never dropped. */
    private final List<StatePage> pages;

    /** Most puts follow a get of the same array, which saves them the search. */
    private byte @Nullable [] soughtKey;

    private int foundPage;
    private int foundIndex;

    PagedState(String name, List<StatePage> pages, ShardState shard, PageCache cache) {
        this.name = name;
        this.pages = new ArrayList<>(pages);
        this.pages.sort(Comparator.comparing(StatePage::firstKey, Arrays::compareUnsigned));
        this.shard = shard;
        this.cache = cache;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        if (pages.isEmpty()) {
            return null;
        }
        PageEntries entries = seek(key);
        return foundIndex < 0 ? null : entries.value(foundIndex);
    }

    @Override
    public void put(byte[] key, byte[] value) {
        if (pages.isEmpty()) {
            pages.add(shard.newPage(name, LEAST_KEY, new PageEntries(1, 0)));
        }
        PageEntries entries = seek(key);
        if (foundIndex >= 0) {
            entries.replace(foundIndex, value);
        } else {
            foundIndex = ~foundIndex;
            entries.insert(foundIndex, key, value);
        }
        pages.get(foundPage).change(entries);
        if (entries.contentBytes() > PAGE_BYTES && entries.size() > 1) {
            split(entries);
        }
    }

    @Override
    public void remove(byte[] key) {
        PageEntries entries = pages.isEmpty() ? null : seek(key);
        if (entries == null || foundIndex < 0) {
            return;
        }
        entries.remove(foundIndex);
        soughtKey = null;
        if (entries.size() == 0 && foundPage > 0) {
            shard.drop(pages.remove(foundPage));
        } else {
            pages.get(foundPage).change(entries);
        }
    }

    @Override
    public List<Entry> scan(byte[] prefix, byte @Nullable [] after, int limit) {
        List<Entry> found = new ArrayList<>();
        if (pages.isEmpty()) {
            return found;
        }
        boolean resumed = after != null && Arrays.compareUnsigned(after, prefix) >= 0;
        seek(after != null && resumed ? after : prefix);
        int index = foundIndex < 0 ? ~foundIndex : resumed ? foundIndex + 1 : foundIndex;
        for (int page = foundPage; page < pages.size() && found.size() < limit; page++, index = 0) {
            PageEntries entries = pages.get(page).entries();
            for (; index < entries.size() && found.size() < limit; index++) {
                byte[] key = entries.key(index);
                if (!Arrays.equals(key, 0, Math.min(key.length, prefix.length), prefix, 0, prefix.length)) {
                    return found;
                }
                found.add(new Entry(key, entries.value(index)));
            }
        }
        return found;
    }

    /** Finds the key's page and its index there, and returns that page's entries. */
    @SuppressWarnings("ReferenceEquality")
    private PageEntries seek(byte[] key) {
        cache.makeRoom();
        if (key != soughtKey) {
            foundPage = 0;
            for (int last = pages.size() - 1; foundPage < last; ) {
                int middle = (foundPage + last + 1) >>> 1;
                if (Arrays.compareUnsigned(pages.get(middle).firstKey(), key) <= 0) {
                    foundPage = middle;
                } else {
                    last = middle - 1;
                }
            }
            foundIndex = pages.get(foundPage).entries().find(key);
            soughtKey = key;
        }
        return pages.get(foundPage).entries();
    }

    /** Keys that count up leave full pages behind them, and any others half full ones. */
    private void split(PageEntries entries) {
        boolean appended = foundPage == pages.size() - 1 && foundIndex == entries.size() - 1;
        int at = appended ? foundIndex : entries.size() / 2;
        pages.get(foundPage).change(entries.slice(0, at));
        pages.add(foundPage + 1, shard.newPage(name, entries.key(at), entries.slice(at, entries.size())));
        soughtKey = null;
    }
}
