package dev.freshet.connectors.mysql.binlog;

import static java.util.stream.Collectors.joining;

import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.server.ServerAddress;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.util.List;

/** The failure for a binlog that cannot be followed from where its tables stand. */
public final class LostBinlog {
    private LostBinlog() {}

    public static FreshetException failure(ServerAddress address, String finding, List<SourceTable> tables) {
        return new FreshetException(
                Fault.INTEGRITY,
                "the binlog of " + address + " " + finding + "; to copy the tables again, start the agent once with"
                        + " --resnapshot "
                        + tables.stream().map(table -> table.source().name()).collect(joining(",")));
    }
}
