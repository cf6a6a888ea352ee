package dev.freshet.records.spec;

import dev.freshet.records.type.Schema;
import java.util.List;
import java.util.Optional;

/**
 * A source's rows.
 *
 * @param key the columns by which a row replaces an earlier one, which are never NULL; empty where rows only accumulate
 * @param orderBy the column, or {@code _source_time}, by which a change may be too old to replace its key's row
 */
public record SourceSpec(String name, Schema schema, List<String> key, Optional<String> orderBy) {
    public SourceSpec {
        key = List.copyOf(key);
    }

    /** A source whose changes apply in the order in which they come. */
    public SourceSpec(String name, Schema schema, List<String> key) {
        this(name, schema, key, Optional.empty());
    }

    public boolean isOrderedBy(String column) {
        return orderBy.filter(column::equals).isPresent();
    }

    public boolean isKeyed() {
        return !key.isEmpty();
    }
}
