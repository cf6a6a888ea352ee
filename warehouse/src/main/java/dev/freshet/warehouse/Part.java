package dev.freshet.warehouse;

import dev.freshet.records.block.Origins;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;

/**
 * Changes to one table, at most one for each key. They are applied in the order of the components; signs are ignored.
 *
 * @param deletes keys to remove if they are there, in the {@linkplain #keySchema key's columns}. A one-row table has no
 *     key columns, so its delete is a pack of one row and no columns
 * @param upserts whole rows whose key may be in the table
 * @param inserts whole rows whose key Freshet has not put in the table, or the rows of a table with no key
 * @param origins where the rows of all three came from, each under the number that is its {@linkplain RowPack#cause cause}
 */
public record Part(String table, RowPack deletes, RowPack upserts, RowPack inserts, Origins origins) {
    /** Changes of unknown origin. */
    public Part(String table, RowPack deletes, RowPack upserts, RowPack inserts) {
        this(table, deletes, upserts, inserts, Origins.NONE);
    }

    public static Part ofDeletes(TableSpec table, RowPack keys) {
        return new Part(table.name(), keys, RowPack.empty(table.schema()), RowPack.empty(table.schema()));
    }

    public static Part ofUpserts(TableSpec table, RowPack rows) {
        return new Part(table.name(), RowPack.empty(keySchema(table)), rows, RowPack.empty(table.schema()));
    }

    public static Part ofInserts(TableSpec table, RowPack rows) {
        return new Part(table.name(), RowPack.empty(keySchema(table)), RowPack.empty(table.schema()), rows);
    }

    /** The table's key columns, in the order of its key. */
    public static Schema keySchema(TableSpec table) {
        return table.schema().select(table.key());
    }

    /** The memory that the part keeps alive, whether or not other parts share it. */
    public long retainedBytes() {
        // A row has a selection, a cause and a sign, even where its values take no room.
        return deletes.retainedBytes()
                + upserts.retainedBytes()
                + inserts.retainedBytes()
                + origins.sizeInBytes()
                + (2L * Integer.BYTES + 1) * size();
    }

    /** The number of changes. */
    public int size() {
        return deletes.size() + upserts.size() + inserts.size();
    }
}
