package dev.freshet.flink.state;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A lasting map of numbers to bytes, which belongs to one shard. Nobody changes an array once it is passed. */
public interface PageStore {
    byte @Nullable [] get(long number);

    void put(long number, byte[] bytes);

    void remove(long number);

    /** Visits all entries, in any order. */
    void forEach(BiConsumer<Long, byte[]> action);
}
