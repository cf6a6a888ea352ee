package dev.freshet.queueing.flow;

import dev.freshet.queueing.internal.Require;
import java.util.List;

/**
 * Tables that commit together. Whenever its loader is free, it commits the blocks that all its tables have.
 *
 * @param from the source or step that feeds each table
 * @param commit the cost of one commit, staging included
 * @param maxRows a commit is cut at the end of the block that brings it to this size
 * @param everySeconds the least time from the start of one commit to that of the next, unless that one is full
 */
public record CommitGroup(String name, List<String> from, Cost commit, int maxRows, double everySeconds) {
    public CommitGroup {
        from = List.copyOf(from);
        Require.that(!from.isEmpty(), "group \"" + name + "\" needs a table");
        Require.atLeast("the rows in a commit of \"" + name + "\"", maxRows, 1);
        Require.atLeast("the time between commits of \"" + name + "\"", everySeconds, 0);
    }

    /** Its tables, as inputs that pass every row. */
    public List<EtlQueue.Input> inputs() {
        return from.stream().map(table -> new EtlQueue.Input(table, 1)).toList();
    }
}
