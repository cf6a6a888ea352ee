package dev.freshet.connectors.mysql;

import java.util.List;

/** What one reader of the binlog asks the server through. It lasts as long as its connection does. */
record BinlogSession(
        Server server, NameRule names, QueryEvents queries, Catalog catalog, IndirectWrites indirectWrites) {
    static BinlogSession of(Server server, List<Table> tables) {
        NameRule names = NameRule.of(server);
        QueryEvents queries = new QueryEvents(server, names);
        Lookahead lookahead = new Lookahead(server.address(), queries, tables);
        return new BinlogSession(
                server, names, queries, new Catalog(server, lookahead), new IndirectWrites(server, lookahead));
    }
}
