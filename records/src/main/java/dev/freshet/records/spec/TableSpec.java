package dev.freshet.records.spec;

import dev.freshet.records.type.Schema;
import java.util.List;

/**
 * A warehouse table, as the planner worked it out.
 *
 * @param key what identifies a row; its columns may be NULL. A table of {@link Writes#CHANGES} with no key columns
 *     holds at most one row, as a grand total does
 * @param open whether any SOAP client may add rows through the table's service
 */
public record TableSpec(
        String name,
        Schema schema,
        List<String> key,
        Writes writes,
        String group,
        Existing existing,
        OnRefusal onRefusal,
        boolean open) {
    /** What the table's packs hold. */
    public enum Writes {
        /** Additions, which accumulate. The table has no key. */
        APPENDS,
        /** Additions, of which the latest for each key wins. */
        UPSERTS,
        /** Additions and retractions that, key by key, take turns. */
        CHANGES
    }

    /** What to do with a table that holds rows Freshet did not write. */
    public enum Existing {
        REFUSE,
        /** They stay, and the pipeline knows nothing of them. */
        APPEND,
        /** They are the pipeline's starting state, and its own from then on. */
        ADOPT
    }

    /** What to do with a row that the database itself refuses. */
    public enum OnRefusal {
        HALT,
        REJECT
    }

    public TableSpec {
        key = List.copyOf(key);
    }

    public TableSpec named(String other) {
        return new TableSpec(other, schema, key, writes, group, existing, onRefusal, open);
    }

    public TableSpec withSchema(Schema other) {
        return new TableSpec(name, other, key, writes, group, existing, onRefusal, open);
    }

    public TableSpec withExisting(Existing choice) {
        return new TableSpec(name, schema, key, writes, group, choice, onRefusal, open);
    }
}
