package dev.freshet.connectors.mysql.binlog;

import dev.freshet.connectors.mysql.rows.BinlogNumbers;
import dev.freshet.connectors.mysql.rows.TableMap;
import dev.freshet.connectors.mysql.schema.LoggedStatement;
import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Ties what the server's catalog says of a table to a position in the binlog. */
public final class PositionedCatalog {
    private static final int MOST_TRIES = 100;

    /** A table as it was defined at one position, which was the end of the binlog. */
    public record Reading(SourceTable table, BinlogPosition at) {}

    private final SourceServer server;
    private final DdlLookahead lookahead;

    public PositionedCatalog(SourceServer server, DdlLookahead lookahead) {
        this.server = server;
        this.lookahead = lookahead;
    }

    /** Throws if the table or one of its followed columns is gone. */
    public SourceTable describe(SourceTable known) {
        return SourceTable.describe(server, known.name(), known.source());
    }

    /**
     * DDL is logged before the catalog shows it, and a description waits for it. So a definition that is the same before
     * and after the end of the binlog is asked for is the one that holds there.
     */
    public Reading read(SourceTable known) {
        SourceTable before = describe(known);
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            BinlogPosition head = server.head();
            SourceTable after = describe(known);
            if (after.layout().equals(before.layout())) {
                return new Reading(after, head);
            }
            before = after;
        }
        throw new FreshetException(Fault.ENVIRONMENT, known.name() + " is altered without a pause");
    }

    /** Whether the table was altered within the last second or two. */
    boolean isRecent(SourceTable table) {
        return TimeUnit.MICROSECONDS.toSeconds(server.nowMicros())
                <= table.layout().alteredAt() + 1;
    }

    /** Whether rows after this position still have this table id in a later second than the table's last ALTER. */
    boolean outlivesAlter(long tableId, SourceTable table, BinlogPosition from) throws InterruptedException {
        AtomicBoolean found = new AtomicBoolean();
        BinlogScan.run(server.address(), from, server.head(), (event, before) -> {
            found.set(event.type() == BinlogEvent.TABLE_MAP
                    && BinlogNumbers.littleEndian(event.body(), TableMap.ID_BYTES) == tableId
                    && TimeUnit.MICROSECONDS.toSeconds(event.micros())
                            > table.layout().alteredAt());
            return !found.get();
        });
        return found.get();
    }

    /** The logged statements that led from the table's definition at a position to the one that was read. */
    List<LoggedStatement> statementsBetween(BinlogPosition from, Reading reading) throws InterruptedException {
        return lookahead.definitionsOf(reading.table(), from, reading.at());
    }
}
