package dev.freshet.connectors.mysql.binlog;

import dev.freshet.connectors.mysql.schema.LoggedStatement;
import dev.freshet.connectors.mysql.schema.LoggedStatement.Effect;
import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.ServerAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the DDL that lies between the reader and the end of the binlog, which the catalog already shows. All tables share
 * what was found, so a backlog is searched once.
 */
public final class DdlLookahead {
    private static final int MOST_STATEMENTS = 100_000;

    private record Found(BinlogPosition at, LoggedStatement statement) {}

    private final ServerAddress address;
    private final QueryEvents queries;
    private final List<SourceTable> tables;
    private final List<Found> found = new ArrayList<>();
    private @Nullable BinlogPosition searchedThrough;

    public DdlLookahead(ServerAddress address, QueryEvents queries, List<SourceTable> tables) {
        this.address = address;
        this.queries = queries;
        this.tables = tables;
    }

    /** The statements that change a followed table's definition. Neither position may be before an earlier call's. */
    List<LoggedStatement> definitionsOf(SourceTable table, BinlogPosition from, BinlogPosition to)
            throws InterruptedException {
        return between(from, to).stream()
                .filter(statement -> defines(statement, table))
                .toList();
    }

    boolean findsRemovedPrograms(BinlogPosition from, BinlogPosition to) throws InterruptedException {
        return between(from, to).stream().anyMatch(LoggedStatement::mayRemovePrograms);
    }

    private List<LoggedStatement> between(BinlogPosition from, BinlogPosition to) throws InterruptedException {
        found.removeIf(passed -> passed.at().compareTo(from) < 0);
        BinlogPosition start = searchedThrough == null || searchedThrough.compareTo(from) < 0 ? from : searchedThrough;
        BinlogScan.run(address, start, to, (event, before) -> {
            if (event.type() == BinlogEvent.QUERY) {
                keepIfWanted(queries.read(event), before);
            }
            return true;
        });
        searchedThrough = to;
        return found.stream().map(Found::statement).toList();
    }

    private void keepIfWanted(LoggedStatement statement, BinlogPosition at) {
        // Of those that only remove programs, the last one answers for all before it.
        if (isWanted(statement)) {
            found.add(new Found(at, statement));
        } else if (statement.mayRemovePrograms()) {
            if (!found.isEmpty() && !isWanted(found.get(found.size() - 1).statement())) {
                found.remove(found.size() - 1);
            }
            found.add(new Found(at, statement));
        }
        if (found.size() > MOST_STATEMENTS) {
            throw LostBinlog.failure(address, "holds over " + MOST_STATEMENTS + " unread changes of tables", tables);
        }
    }

    private boolean isWanted(LoggedStatement statement) {
        return tables.stream().anyMatch(table -> defines(statement, table));
    }

    private static boolean defines(LoggedStatement statement, SourceTable table) {
        Effect effect = statement.effectOn(table);
        return effect != Effect.NONE && effect != Effect.WRITES;
    }
}
