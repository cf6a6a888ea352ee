package dev.freshet.connectors.mysql.binlog;

import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.ServerAddress;
import java.time.Duration;

/** Goes through a stretch of the binlog on a connection of its own, apart from where the tables are being followed. */
final class BinlogScan {
    private static final Duration POLL = Duration.ofSeconds(1);

    /** Sees the events in turn. */
    interface Visitor {
        /** Returns whether the scan goes on. The position is the last that is known before the event. */
        boolean visit(BinlogEvent event, BinlogPosition before) throws InterruptedException;
    }

    private BinlogScan() {}

    static void run(ServerAddress address, BinlogPosition from, BinlogPosition to, Visitor visitor)
            throws InterruptedException {
        if (from.compareTo(to) >= 0) {
            return;
        }
        try (BinlogStream stream = BinlogStream.open(address, from)) {
            BinlogPosition at = from;
            while (at.compareTo(to) < 0) {
                BinlogEvent event = stream.next(POLL);
                if (event != null && !event.isHeartbeat()) {
                    if (!visitor.visit(event, at)) {
                        return;
                    }
                    at = event.positionAfter(at);
                }
            }
        }
    }
}
