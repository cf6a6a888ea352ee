package dev.freshet.connectors.mysql;

import static java.util.stream.Collectors.joining;

import dev.freshet.connectors.agent.Feed;
import dev.freshet.connectors.agent.Staging;
import dev.freshet.connectors.mysql.TableMark.Phase;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.util.List;

/** One run over one server: it takes up the cursor, copies the tables that need it in turn, and follows the binlog. */
final class Replica {
    private final Staging staging;
    private final List<FollowedTable> tables;
    private final BinlogReader binlog;
    private final Dispatch dispatch;

    Replica(
            Staging staging,
            Feed feed,
            Server server,
            BinlogStream stream,
            List<FollowedTable> tables,
            BinlogMark start) {
        this.staging = staging;
        this.tables = tables;
        this.dispatch = new Dispatch(feed, tables, start);
        this.binlog = new BinlogReader(stream, server, tables, dispatch, start);
    }

    static FreshetException lostBinlog(ServerAddress address, String finding, List<Table> tables) {
        return new FreshetException(
                Fault.INTEGRITY,
                "the binlog of " + address + " " + finding + "; to copy the tables again, start the agent once with"
                        + " --resnapshot "
                        + tables.stream().map(table -> table.source().name()).collect(joining(",")));
    }

    /** Sends the cursor that the run starts from, once the server has shown that it fits. */
    void begin(Server server) throws InterruptedException {
        binlog.readThrough(binlog.mark().position());
        for (FollowedTable table : tables) {
            if (table.mark().phase() == Phase.TO_JOIN) {
                binlog.readThrough(server.head());
                table.startFrom(server);
                table.enter(Phase.FOLLOWING, List.of());
            }
        }
        dispatch.flush(binlog.mark());
    }

    void copy(Server server) throws InterruptedException {
        for (FollowedTable table : tables) {
            if (table.mark().phase() != Phase.FOLLOWING) {
                String name = table.table().source().name();
                staging.notice(name + ": "
                        + (table.mark().phase() == Phase.COPYING ? "going on with the copy of " : "copying ")
                        + table.table().name());
                new TableCopy(server, binlog, dispatch, table).run();
                staging.notice(
                        name + ": copied, and following from " + binlog.mark().position());
            }
        }
    }

    void follow() throws InterruptedException {
        while (true) {
            binlog.readNext();
        }
    }
}
