package dev.freshet.connectors.mysql;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.mysql.binlog.BinlogStream;
import dev.freshet.connectors.mysql.binlog.OpenTransaction.RolledBack;
import dev.freshet.connectors.mysql.cursor.TableMark.Phase;
import dev.freshet.connectors.mysql.server.BinlogMark;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.SourceServer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Copies a table that lookups read before the reader goes on.
 *
 * <p>A table in doubt passes over its events until its copy begins at the end of the binlog. Rows that looked it up
 * meanwhile would miss its new rows for good. So the reader stands still, a second one copies the table at the end of the
 * binlog, and the first takes up the table's events when it has come that far.
 */
final class LookupTableCopier implements BinlogReader.Watcher {
    private static final long PAUSE_MILLIS = 20;

    private final ConnectorContext staging;
    private final SourceServer server;
    private final ChangeDispatcher dispatch;
    private final List<FollowedTable> tables;

    /** For each table, those whose rows look it up. */
    private final Map<FollowedTable, List<FollowedTable>> dependents = new HashMap<>();

    private final ZoneId zone;
    private final List<RolledBack> rolledBack;

    /** The function gives, for a source, the sources that its rows look up. */
    LookupTableCopier(
            ConnectorContext staging,
            SourceServer server,
            ChangeDispatcher dispatch,
            List<FollowedTable> tables,
            Function<String, Set<String>> lookups,
            ZoneId zone,
            List<RolledBack> rolledBack) {
        this.staging = staging;
        this.server = server;
        this.dispatch = dispatch;
        this.tables = tables;
        this.zone = zone;
        this.rolledBack = rolledBack;
        for (FollowedTable dependent : tables) {
            Set<String> lookedUp = lookups.apply(dependent.source());
            // A second copy after a crash would double the rows of a source with no key.
            tables.stream()
                    .filter(table -> lookedUp.contains(table.source())
                            && table.table().source().isKeyed())
                    .forEach(table -> dependents
                            .computeIfAbsent(table, key -> new ArrayList<>())
                            .add(dependent));
        }
    }

    @Override
    public void reached(BinlogMark mark) throws InterruptedException {
        for (FollowedTable table : tables) {
            do {
                if (table.phase() == Phase.TO_COPY && isAwaited(table)) {
                    dispatch.flush(mark);
                    copy(table, mark.micros());
                    dispatch.flush(mark);
                }
            } while (resume(table, mark.position()));
        }
    }

    /** Has the table take events again if the reader has come to its copy. Returns whether that left it in doubt. */
    private static boolean resume(FollowedTable table, BinlogPosition at) throws InterruptedException {
        if (table.phase() != Phase.COPIED_AHEAD
                || at.compareTo(BinlogPosition.ofKey(table.mark().copiedThrough())) < 0) {
            return false;
        }
        table.enter(Phase.FOLLOWING, List.of());
        table.review(at);
        return table.phase() == Phase.TO_COPY;
    }

    private boolean isAwaited(FollowedTable table) {
        return dependents.getOrDefault(table, List.of()).stream()
                .anyMatch(other -> other.takesEvents() || other.phase() == Phase.COPIED_AHEAD);
    }

    private void copy(FollowedTable table, long lastMicros) throws InterruptedException {
        tables.stream()
                .filter(FollowedTable::takesEvents)
                .forEach(other -> staging.stalled(other.source(), "it waits for the copy of " + table.source()));
        while (!table.schedule().isDue()) {
            dispatch.requireAlive();
            Thread.sleep(PAUSE_MILLIS);
        }
        table.schedule().readingBegins();
        BinlogMark head = server.headMark();
        // Source times must not run backwards.
        BinlogMark start = new BinlogMark(head.position(), "", Math.max(head.micros(), lastMicros));
        BinlogSession session = BinlogSession.of(server, List.of(table.table()));
        FollowedTable twin = new FollowedTable(table.table(), table.mark(), table.layout(), session, staging, zone);
        ChangeDispatcher aside = dispatch.aside(twin, start);
        try (BinlogStream stream = BinlogStream.open(server.address(), start.position())) {
            BinlogReader reader = new BinlogReader(stream, session, List.of(twin), aside, start, rolledBack);
            while (twin.phase() != Phase.FOLLOWING) {
                if (twin.schedule().isDue()) {
                    new TableCopy(session, reader, aside, twin, staging).run();
                } else {
                    reader.readNext();
                }
            }
            aside.flush(reader.mark());
            table.startFrom(twin.table(), twin.layout());
            table.enter(Phase.COPIED_AHEAD, reader.mark().position().asKey());
        }
        table.schedule().readingEnds();
    }
}
