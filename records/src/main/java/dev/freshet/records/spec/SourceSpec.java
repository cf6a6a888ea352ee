package dev.freshet.records.spec;

import dev.freshet.records.type.Schema;
import java.util.List;

/**
 * A source's rows.
 *
 * @param key the columns by which a row replaces an earlier one, which are never NULL; empty where rows only accumulate
 */
public record SourceSpec(String name, Schema schema, List<String> key) {
    public SourceSpec {
        key = List.copyOf(key);
    }

    public boolean isKeyed() {
        return !key.isEmpty();
    }
}
