package dev.freshet.engine.state;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;

/** A state seen as a count for each key, stored as an unsigned number. A count of zero takes no room. */
public final class KeyCounts {
    private final State state;
    private final ByteWriter scratch = new ByteWriter();

    public KeyCounts(State state) {
        this.state = state;
    }

    public long get(byte[] key) {
        byte[] count = state.get(key);
        return count == null ? 0 : new ByteReader(count).readUnsigned();
    }

    /** Returns the new count. */
    public long add(byte[] key, long change) {
        long count = get(key) + change;
        if (count > 0) {
            state.put(key, scratch.clear().writeUnsigned(count).toByteArray());
        } else {
            state.remove(key);
        }
        return count;
    }
}
