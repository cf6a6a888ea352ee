package dev.freshet.connectors.mysql;

import java.util.HashSet;
import java.util.Set;

/** The keys that the binlog has changed while a table is being copied. What a query says of them may be out of date. */
final class ChangedKeys {
    private static final long MAX_BYTES = 16 << 20;
    private static final int ENTRY_BYTES = 80;

    private final Set<String> keys = new HashSet<>();
    private long bytes;
    private boolean complete;

    /** Whether no change is unaccounted for. At first some may be: those that were logged but not yet committed. */
    boolean isComplete() {
        return complete;
    }

    boolean contains(String key) {
        return keys.contains(key);
    }

    void add(String key) {
        if (complete && keys.add(key)) {
            bytes += ENTRY_BYTES + key.length();
            if (bytes > MAX_BYTES) {
                giveUp();
            }
        }
    }

    /** For when queries see all changes so far. */
    void startOver() {
        giveUp();
        complete = true;
    }

    void giveUp() {
        keys.clear();
        bytes = 0;
        complete = false;
    }
}
