package dev.freshet.flink.state;

import dev.freshet.engine.state.State;
import dev.freshet.engine.state.StateStore;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All states of one shard. The directory is read whole at the start, and the pages as they are needed.
 *
 * <pre>
 * directory   page's number → version (1), the state's name (text), the page's first key (sized)
 * pages       page's number → its {@link PageEntries}
 * </pre>
 */
public final class ShardState implements StateStore {
    private static final int VERSION = 1;

    private final PageStore directory;
    private final PageStore pages;
    private final PageCache cache;
    private final Map<String, State> states = new HashMap<>();
    private long lastNumber;

    public ShardState(PageStore directory, PageStore pages, PageCache cache) {
        this.directory = directory;
        this.pages = pages;
        this.cache = cache;
        Map<String, List<StatePage>> stored = new HashMap<>();
        directory.forEach((number, entry) -> {
            ByteReader in = new ByteReader(entry);
            in.readVersion(VERSION, "the directory of a step's state");
            stored.computeIfAbsent(in.readString(), absent -> new ArrayList<>())
                    .add(new StatePage(number, in.readSized(), pages, cache));
            lastNumber = Math.max(lastNumber, number);
        });
        stored.forEach((name, own) -> states.put(name, new PagedState(name, own, this, cache)));
    }

    @Override
    public State open(String name) {
        return states.computeIfAbsent(name, absent -> new PagedState(name, List.of(), this, cache));
    }

    StatePage newPage(String state, byte[] firstKey, PageEntries entries) {
        StatePage page = new StatePage(++lastNumber, firstKey, pages, cache);
        directory.put(
                page.number(),
                new ByteWriter()
                        .writeByte(VERSION)
                        .writeString(state)
                        .writeSized(firstKey)
                        .toByteArray());
        page.change(entries);
        return page;
    }

    void drop(StatePage page) {
        directory.remove(page.number());
        page.delete();
    }
}
