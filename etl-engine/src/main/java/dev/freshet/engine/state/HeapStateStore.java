package dev.freshet.engine.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** State in plain maps, for runs that are known to be small. */
public final class HeapStateStore implements StateStore {
    private final Map<String, HeapState> states = new HashMap<>();

    @Override
    public State open(String name) {
        return states.computeIfAbsent(name, absent -> new HeapState());
    }

    /** A checkpoint: a store with the same content, which later changes to this one do not touch. */
    public HeapStateStore copy() {
        HeapStateStore copy = new HeapStateStore();
        states.forEach((name, state) -> state.entries.forEach(copy.open(name)::put));
        return copy;
    }

    /** The bytes of all keys and values. */
    public long sizeInBytes() {
        return states.values().stream()
                .flatMap(state -> state.entries.entrySet().stream())
                .mapToLong(entry -> (long) entry.getKey().length + entry.getValue().length)
                .sum();
    }

    private static final class HeapState implements State {
        private final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);

        @Override
        public byte @Nullable [] get(byte[] key) {
            return entries.get(key);
        }

        @Override
        public void put(byte[] key, byte[] value) {
            entries.put(key, value);
        }

        @Override
        public void remove(byte[] key) {
            entries.remove(key);
        }

        @Override
        public List<Entry> scan(byte[] prefix, byte @Nullable [] after, int limit) {
            boolean resumed = after != null && Arrays.compareUnsigned(after, prefix) >= 0;
            List<Entry> page = new ArrayList<>();
            for (var entry : entries.tailMap(resumed ? after : prefix, !resumed).entrySet()) {
                byte[] key = entry.getKey();
                if (page.size() == limit
                        || !Arrays.equals(key, 0, Math.min(key.length, prefix.length), prefix, 0, prefix.length)) {
                    break;
                }
                page.add(new Entry(key, entry.getValue()));
            }
            return page;
        }
    }
}
