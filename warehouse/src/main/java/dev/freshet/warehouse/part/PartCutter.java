package dev.freshet.warehouse.part;

import dev.freshet.records.Heap;
import dev.freshet.records.block.Origins;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Cuts a table's net changes into parts that are small enough to send and decode, and large enough to load quickly.
 * Deletes stay ahead of upserts, and those ahead of inserts, so that a unique value can move from one row to another.
 */
public final class PartCutter {
    /** As the rows lie in memory. Only a part of one row is ever larger. */
    private static final long MAX_PART_BYTES = Heap.fit(4 << 20);

    private final TableSpec table;
    private final Origins origins;
    private final int maxRows;
    private final List<NetChanges> parts = new ArrayList<>();
    private int lastPartRows;
    private long lastPartBytes;

    private PartCutter(TableSpec table, Origins origins) {
        this.table = table;
        this.origins = origins;
        this.maxRows = Limits.maxPackRows(table.schema().size());
    }

    public static List<NetChanges> cut(NetChanges changes) {
        PartCutter cutter = new PartCutter(changes.table(), changes.origins());
        changes.deletes().forEach(pack -> cutter.add(pack, NetChanges::deletes));
        changes.upserts().forEach(pack -> cutter.add(pack, NetChanges::upserts));
        changes.inserts().forEach(pack -> cutter.add(pack, NetChanges::inserts));
        return cutter.parts;
    }

    private void add(RowPack pack, Function<NetChanges, List<RowPack>> section) {
        long bytes = sizeInBytes(pack);
        int rows = pack.size();
        if (rows > maxRows || (bytes > MAX_PART_BYTES && rows > 1)) {
            add(pack.slice(0, rows / 2), section);
            add(pack.slice(rows / 2, rows), section);
            return;
        }
        if (parts.isEmpty() || lastPartRows + rows > maxRows || lastPartBytes + bytes > MAX_PART_BYTES) {
            parts.add(NetChanges.none(table, origins));
            lastPartRows = 0;
            lastPartBytes = 0;
        }
        section.apply(parts.get(parts.size() - 1)).add(pack);
        lastPartRows += rows;
        lastPartBytes += bytes;
    }

    /** What the rows would take on their own, whatever storage they are a view of. */
    private static long sizeInBytes(RowPack pack) {
        long bytes = (long) pack.size() * pack.schema().size() * Long.BYTES;
        for (Column column : pack.columns()) {
            if (column.type().isVariableWidth() || column.mayHaveWideValues()) {
                for (int row = 0; row < column.size(); row++) {
                    bytes += column.end(row) - column.start(row);
                }
            }
        }
        return bytes;
    }
}
