package dev.freshet.connectors.mysql;

import dev.freshet.connectors.mysql.binlog.DdlLookahead;
import dev.freshet.connectors.mysql.binlog.IndirectWrites;
import dev.freshet.connectors.mysql.binlog.PositionedCatalog;
import dev.freshet.connectors.mysql.binlog.QueryEvents;
import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.server.NameCaseRule;
import dev.freshet.connectors.mysql.server.SourceServer;
import java.util.List;

/** The helpers through which one reader of the binlog queries its server. They last as long as the connection. */
record BinlogSession(
        SourceServer server,
        NameCaseRule names,
        QueryEvents queries,
        PositionedCatalog catalog,
        IndirectWrites indirectWrites) {
    static BinlogSession of(SourceServer server, List<SourceTable> tables) {
        NameCaseRule names = NameCaseRule.of(server);
        QueryEvents queries = new QueryEvents(server, names);
        DdlLookahead lookahead = new DdlLookahead(server.address(), queries, tables);
        return new BinlogSession(
                server,
                names,
                queries,
                new PositionedCatalog(server, lookahead),
                new IndirectWrites(server, lookahead));
    }
}
