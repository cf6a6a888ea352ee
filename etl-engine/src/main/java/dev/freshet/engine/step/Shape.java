package dev.freshet.engine.step;

import dev.freshet.records.type.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What is known of a stream before any row flows.
 *
 * @param hidden columns, such as {@code _source_time}, that steps can read but that tables leave out
 * @param changing whether rows can be taken back
 * @param key columns in which no two current rows agree, at any point of the stream: a key's old row is taken back
 *     before its new one comes. With no columns there is at most one row
 */
public record Shape(Schema schema, Set<String> hidden, boolean changing, Optional<List<String>> key) {
    /** The columns that are not hidden. */
    public List<String> visible() {
        return schema.names().stream().filter(name -> !hidden.contains(name)).toList();
    }
}
