package dev.freshet.engine.state;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A lasting, ordered map of bytes. One thread uses it at a time, and nobody changes an array once it is passed. */
public interface State {
    /** How many entries a pass over all of them reads at a time. */
    int PAGE_ENTRIES = 512;

    /** A key and its value. */
    record Entry(byte[] key, byte[] value) {}

    byte @Nullable [] get(byte[] key);

    void put(byte[] key, byte[] value);

    void remove(byte[] key);

    /**
     * Up to {@code limit} entries whose keys start with {@code prefix}, in the order of their unsigned bytes. It costs
     * several times what {@link #get} does.
     *
     * @param after where given, only greater keys count: the last key of one page leads to the next
     */
    List<Entry> scan(byte[] prefix, byte @Nullable [] after, int limit);

    /** Visits all entries in order. The action may change or remove the one that it is given. */
    default void forEach(Consumer<Entry> action) {
        byte[] all = {};
        for (List<Entry> page = scan(all, null, PAGE_ENTRIES);
                !page.isEmpty();
                page = scan(all, page.get(page.size() - 1).key(), PAGE_ENTRIES)) {
            page.forEach(action);
        }
    }

    default void replaceAll(UnaryOperator<byte[]> change) {
        forEach(entry -> put(entry.key(), change.apply(entry.value())));
    }

    default void clear() {
        forEach(entry -> remove(entry.key()));
    }
}
