package dev.freshet.connectors.mysql;

import dev.freshet.connectors.mysql.binlog.BinlogEvent;
import dev.freshet.connectors.mysql.rows.BinlogNumbers;
import dev.freshet.connectors.mysql.rows.RowDecoder;
import dev.freshet.connectors.mysql.rows.RowImage;
import dev.freshet.connectors.mysql.rows.TableMap;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.NameCaseRule;
import dev.freshet.connectors.mysql.server.TableName;
import dev.freshet.records.block.Op;
import dev.freshet.records.bytes.ByteReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns the table maps and row events of one transaction after another into the followed tables' changes. */
final class RowEvents {
    private static final int FLAGS_BYTES = 2;

    private record Mapped(FollowedTable table, RowDecoder decoder) {}

    private final List<FollowedTable> tables;
    private final NameCaseRule names;
    private final ChangeDispatcher dispatch;
    private final Map<Long, List<Mapped>> byId = new HashMap<>();
    private boolean hasChangedRows;

    RowEvents(List<FollowedTable> tables, NameCaseRule names, ChangeDispatcher dispatch) {
        this.tables = tables;
        this.names = names;
        this.dispatch = dispatch;
    }

    /** Whether rows of this transaction have gone to the dispatch. */
    boolean hasChangedRows() {
        return hasChangedRows;
    }

    void endTransaction() {
        byId.clear();
        hasChangedRows = false;
    }

    /** The position is where the transaction begins. */
    void map(BinlogEvent event, BinlogPosition at, long micros) throws InterruptedException {
        ByteReader in = event.body();
        long id = BinlogNumbers.littleEndian(in, TableMap.ID_BYTES);
        in.skip(FLAGS_BYTES);
        TableName name = TableMap.readName(in);
        List<Mapped> mapped = new ArrayList<>();
        for (FollowedTable table : tables) {
            if (table.takesEvents() && names.same(table.table().name(), name)) {
                table.decoderFor(id, new ByteReader(in.array(), in.position(), event.end()), at, micros)
                        .ifPresent(decoder -> mapped.add(new Mapped(table, decoder)));
            }
        }
        byId.put(id, mapped);
    }

    /** For a row event that cannot be read. */
    void doubt(BinlogEvent event, String finding) {
        mapped(event).forEach(mapped -> mapped.table().doubt(finding));
    }

    void rows(BinlogEvent event, Op op, long micros) throws InterruptedException {
        for (Mapped mapped : mapped(event)) {
            FollowedTable table = mapped.table();
            TableMap map = mapped.decoder().map();
            ByteReader in = event.body();
            in.skip(TableMap.ID_BYTES + FLAGS_BYTES);
            if (event.type() >= BinlogEvent.WRITE_ROWS) {
                // The size of the extra data counts its own two bytes.
                in.skip(BinlogNumbers.littleEndian(in, Short.BYTES) - Short.BYTES);
            }
            if (BinlogNumbers.packed(in) != map.width() || !map.isWhole(in) || (op == Op.UPDATE && !map.isWhole(in))) {
                table.doubt("was changed by a connection whose binlog_row_image is not FULL");
            }
            if (!table.takesEvents()) {
                continue;
            }
            hasChangedRows = true;
            while (in.remaining() > 0) {
                dispatch.added(readChange(in, op, mapped, micros), table);
            }
        }
    }

    private static RowImage readChange(ByteReader in, Op op, Mapped mapped, long micros) {
        RowDecoder decoder = mapped.decoder();
        if (op != Op.UPDATE) {
            RowImage row = decoder.read(in);
            if (!decoder.isHistory(row)) {
                mapped.table().changes().changed(op, row, micros);
            }
            return row;
        }
        RowImage before = decoder.readBefore(in);
        RowImage after = decoder.read(in);
        if (!decoder.isHistory(after)) {
            mapped.table().changes().updated(before, after, micros);
        } else if (!decoder.isHistory(before)) {
            mapped.table().changes().changed(Op.DELETE, before, micros);
        }
        return after;
    }

    private List<Mapped> mapped(BinlogEvent event) {
        return byId.getOrDefault(BinlogNumbers.littleEndian(event.body(), TableMap.ID_BYTES), List.of());
    }
}
