package dev.freshet.regulator;

import dev.freshet.records.block.Op;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * One of the pipeline's sources. Each call here is a transaction of its own, and any thread may make it. A value that
 * does not fit its column throws, and its row is left out.
 */
public final class Source {
    private final FlowRegulator regulator;
    private final int index;
    private final String name;
    private final Schema schema;
    /** The schema's, three references nearer: the host's own work between two rows empties the processor's cache. */
    private final Type[] types;

    private final int[] key;
    private final Transaction single;

    Source(FlowRegulator regulator, int index, String name, Schema schema, int[] key) {
        this.regulator = regulator;
        this.index = index;
        this.name = name;
        this.schema = schema;
        this.types = schema.fields().stream().map(Field::type).toArray(Type[]::new);
        this.key = key;
        this.single = regulator.begin();
    }

    public String name() {
        return name;
    }

    public Schema schema() {
        return schema;
    }

    /** Adds a row: a value for each column. */
    public void insert(@Nullable Object... values) {
        commit(Op.INSERT, values);
    }

    /** Replaces the row with this key: a value for each column. */
    public void update(@Nullable Object... values) {
        commit(Op.UPDATE, values);
    }

    /** Deletes a row: the values of the declared key, or a value for each column, of which only the key's matter. */
    public void delete(@Nullable Object... values) {
        commit(Op.DELETE, values);
    }

    FlowRegulator regulator() {
        return regulator;
    }

    int index() {
        return index;
    }

    Type[] types() {
        return types;
    }

    int[] key() {
        return key;
    }

    boolean isKey(int column) {
        for (int keyColumn : key) {
            if (keyColumn == column) {
                return true;
            }
        }
        return false;
    }

    private synchronized void commit(Op op, @Nullable Object[] values) {
        try {
            single.write(this, op, values);
            single.commit();
        } catch (RuntimeException e) {
            single.rollback();
            throw e;
        }
    }
}
