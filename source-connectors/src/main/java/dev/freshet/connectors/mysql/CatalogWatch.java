package dev.freshet.connectors.mysql;

import dev.freshet.connectors.mysql.server.BinlogMark;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks each table up in the catalog in turn, since an unlogged ALTER of a table that nobody writes shows nowhere else. */
final class CatalogWatch implements BinlogReader.Watcher {
    private static final Duration ROUND = Duration.ofSeconds(2);
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(500);

    /** The change may be a logged one that the reader has yet to come to, so it is reviewed at this position. */
    private record Difference(FollowedTable table, BinlogPosition seenAt) {}

    private final BinlogSession session;
    private final List<FollowedTable> tables;
    private final long pauseNanos;
    private long lookedNanos = System.nanoTime();
    private int turn;
    private @Nullable Difference difference;

    CatalogWatch(BinlogSession session, List<FollowedTable> tables) {
        this.session = session;
        this.tables = tables;
        this.pauseNanos = Math.max(SHORTEST_PAUSE.toNanos(), ROUND.toNanos() / tables.size());
    }

    @Override
    public void reached(BinlogMark mark) throws InterruptedException {
        if (difference == null && System.nanoTime() - lookedNanos > pauseNanos) {
            turn = (turn + 1) % tables.size();
            FollowedTable table = tables.get(turn);
            if (table.takesEvents() && differs(table)) {
                difference = new Difference(table, session.server().head());
            }
            lookedNanos = System.nanoTime();
        }
        if (difference != null && mark.position().compareTo(difference.seenAt()) >= 0) {
            difference.table().review(mark.position());
            difference = null;
        }
    }

    private boolean differs(FollowedTable table) {
        try {
            return !session.catalog().describe(table.table()).layout().equals(table.layout());
        } catch (FreshetException e) {
            if (e.fault() != Fault.INPUT) {
                throw e;
            }
            return true;
        }
    }
}
