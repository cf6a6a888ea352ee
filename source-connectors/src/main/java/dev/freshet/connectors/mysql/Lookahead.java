package dev.freshet.connectors.mysql;

import dev.freshet.records.bytes.ByteReader;
import java.time.Duration;
import java.util.function.Function;

/**
 * Row events do not name their columns, and the catalog tells only where they lie now. So before the catalog is trusted
 * for the rows after an ALTER, the rest of the binlog is searched for another that comes after some of those rows.
 */
final class Lookahead {
    private static final Duration POLL = Duration.ofSeconds(1);

    private Lookahead() {}

    /** Whether rows lie between the first two statements after {@code start} that may move the table's columns. */
    static boolean findsRowsBetweenMoves(
            Server server, BinlogPosition start, Table table, Function<BinlogEvent, LoggedStatement> statements)
            throws InterruptedException {
        BinlogPosition head = server.head();
        boolean moved = false;
        boolean hasRows = false;
        try (BinlogStream stream = BinlogStream.open(server.address(), start)) {
            for (BinlogPosition at = start; at.compareTo(head) < 0; ) {
                BinlogEvent event = stream.next(POLL);
                if (event == null) {
                    continue;
                } else if (event.isHeartbeat()) {
                    break;
                } else if (event.type() == BinlogEvent.TABLE_MAP) {
                    hasRows |= nameIn(event).equals(table.name());
                } else if (event.type() == BinlogEvent.QUERY && moves(statements.apply(event), table)) {
                    if (moved) {
                        return hasRows;
                    }
                    moved = true;
                }
                at = after(event, at);
            }
        }
        return false;
    }

    private static boolean moves(LoggedStatement statement, Table table) {
        return statement.mayMoveColumns()
                && statement.effectOn(table.name(), table.source().schema().names()) != LoggedStatement.Effect.NONE;
    }

    private static TableName nameIn(BinlogEvent tableMap) {
        ByteReader in = tableMap.body();
        in.skip(TableMap.ID_BYTES + 2);
        return TableMap.readName(in);
    }

    private static BinlogPosition after(BinlogEvent event, BinlogPosition before) {
        return event.type() == BinlogEvent.ROTATE
                ? event.rotation()
                : new BinlogPosition(before.file(), Math.max(before.offset(), event.nextOffset()));
    }
}
