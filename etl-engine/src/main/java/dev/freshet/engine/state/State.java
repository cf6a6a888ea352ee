package dev.freshet.engine.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lasting, ordered map of bytes. One thread uses it at a time, and nobody changes an array once it is passed. */
public interface State {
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
}
