package dev.freshet.connectors.mysql;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.mysql.cursor.TableMark.Phase;
import dev.freshet.connectors.mysql.server.BinlogMark;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.SourceServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tells the staging area how far the tables have been read. It asks the server for the end of its binlog, and once all
 * up to there has been sent, so has all that was committed before the question.
 */
final class BinlogProgress implements BinlogReader.Watcher {
    private static final Duration PAUSE = Duration.ofMillis(250);

    /**
     * An end of the binlog that is yet to be reached.
     *
     * @param nanos by this machine's clock, no later than the question
     * @param serverMicros by the server's clock, no earlier than the question
     */
    private record Probe(long nanos, BinlogPosition head, long serverMicros) {}

    private final ConnectorContext staging;
    private final SourceServer server;
    private final ChangeDispatcher dispatch;
    private final List<FollowedTable> tables;
    private long lastNanos = System.nanoTime() - PAUSE.toNanos();
    private @Nullable Probe probe;

    BinlogProgress(
            ConnectorContext staging, SourceServer server, ChangeDispatcher dispatch, List<FollowedTable> tables) {
        this.staging = staging;
        this.server = server;
        this.dispatch = dispatch;
        this.tables = tables;
    }

    @Override
    public void reached(BinlogMark mark) throws InterruptedException {
        long nanos = System.nanoTime();
        if (nanos - lastNanos >= PAUSE.toNanos()) {
            lastNanos = nanos;
            if (probe == null) {
                probe = new Probe(nanos, server.head(), server.nowMicros() + TimeUnit.SECONDS.toMicros(1));
            } else if (mark.micros() < probe.serverMicros()) {
                // The reader is behind, by no more than the age of the last transaction that it has read.
                report(mark, probe.nanos() - TimeUnit.MICROSECONDS.toNanos(probe.serverMicros() - mark.micros()));
            }
        }
        if (probe != null && mark.position().compareTo(probe.head()) >= 0) {
            report(mark, probe.nanos());
            probe = null;
        }
    }

    private void report(BinlogMark mark, long nanos) throws InterruptedException {
        dispatch.flushRows(mark);
        for (FollowedTable table : tables) {
            if (table.phase() == Phase.FOLLOWING && !table.isInQuestion()) {
                staging.readThrough(table.source(), nanos);
            }
        }
    }
}
