package dev.freshet.connectors.mysql;

import dev.freshet.records.block.Op;
import dev.freshet.records.bytes.ByteReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the table maps and row events of one transaction after another. */
final class RowEvents {
    private record Mapped(FollowedTable table, TableMap map, int[] places, RowImage before, RowImage after) {}

    private final List<FollowedTable> tables;
    private final Dispatch dispatch;
    private final Map<Long, List<Mapped>> byId = new HashMap<>();
    private @Nullable FollowedTable touched;

    RowEvents(List<FollowedTable> tables, Dispatch dispatch) {
        this.tables = tables;
        this.dispatch = dispatch;
    }

    /** A followed table that this transaction has changed, if there is one. */
    Optional<FollowedTable> touched() {
        return Optional.ofNullable(touched);
    }

    void endTransaction() {
        byId.clear();
        touched = null;
    }

    void map(BinlogEvent event) {
        ByteReader in = event.body();
        long id = Numbers.littleEndian(in, TableMap.ID_BYTES);
        in.skip(2);
        TableName name = TableMap.readName(in);
        List<Mapped> mapped = new ArrayList<>();
        for (FollowedTable table : tables) {
            if (table.takesEvents() && table.table().name().equals(name)) {
                TableMap map = new TableMap(new ByteReader(in.array(), in.position(), event.end()));
                int columns = table.table().columns().size();
                mapped.add(new Mapped(table, map, table.placesIn(map), new RowImage(columns), new RowImage(columns)));
            }
        }
        byId.put(id, mapped);
    }

    /** The followed tables that a row event is about. */
    List<FollowedTable> tablesOf(BinlogEvent event) {
        return mapped(event).stream().map(Mapped::table).toList();
    }

    void rows(BinlogEvent event, Op op, long micros) throws InterruptedException {
        for (Mapped mapped : mapped(event)) {
            FollowedTable table = mapped.table();
            ByteReader in = event.body();
            in.skip(TableMap.ID_BYTES + 2);
            if (event.type() >= BinlogEvent.WRITE_ROWS) {
                in.skip(Numbers.littleEndian(in, 2) - 2);
            }
            if (Numbers.packed(in) != mapped.map().width()
                    || !mapped.map().isWhole(in)
                    || (op == Op.UPDATE && !mapped.map().isWhole(in))) {
                throw table.halt("was changed by a connection whose binlog_row_image is not FULL");
            }
            touched = table;
            while (in.remaining() > 0) {
                if (op == Op.UPDATE) {
                    table.updated(read(in, mapped, mapped.before()), read(in, mapped, mapped.after()), micros);
                } else {
                    table.changed(op, read(in, mapped, mapped.after()), micros);
                }
                dispatch.added(mapped.after(), table);
            }
        }
    }

    private List<Mapped> mapped(BinlogEvent event) {
        return byId.getOrDefault(Numbers.littleEndian(event.body(), TableMap.ID_BYTES), List.of());
    }

    private static RowImage read(ByteReader in, Mapped mapped, RowImage row) {
        mapped.map().readRow(in, mapped.places(), mapped.table().table().columns(), row);
        return row;
    }
}
