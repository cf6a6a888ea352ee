package dev.freshet.flink;

import dev.freshet.flink.state.PageStore;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** A shelf in the heap. */
record MapShelf(Map<Long, byte[]> entries) implements PageStore {
    MapShelf() {
        this(new HashMap<>());
    }

    @Override
    public byte[] get(long number) {
        return entries.get(number);
    }

    @Override
    public void put(long number, byte[] bytes) {
        entries.put(number, bytes);
    }

    @Override
    public void remove(long number) {
        entries.remove(number);
    }

    @Override
    public void forEach(BiConsumer<Long, byte[]> action) {
        entries.forEach(action);
    }
}
