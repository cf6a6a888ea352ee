package dev.freshet.connectors.mysql;

import static java.util.stream.Collectors.joining;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.util.List;

/** The failure for a binlog that cannot be followed from where its tables stand. */
final class LostBinlog {
    private LostBinlog() {}

    static FreshetException failure(ServerAddress address, String finding, List<Table> tables) {
        return new FreshetException(
                Fault.INTEGRITY,
                "the binlog of " + address + " " + finding + "; to copy the tables again, start the agent once with"
                        + " --resnapshot "
                        + tables.stream().map(table -> table.source().name()).collect(joining(",")));
    }
}
