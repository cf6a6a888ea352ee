package dev.freshet.engine.change.adoption;

import dev.freshet.engine.step.Adopting;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What an adopted table tells of the rows of a node before it.
 *
 * @param rows under the node's columns, with NULL in those that are not held
 * @param guessed the held columns that a step has since computed anew, so that only running it shows whether they fit
 * @param whole whether it has a row for each of the node's, but for rejected ones
 * @param dated whether it comes through a dimension, whose versions keep some values from the day they were opened
 */
record RowTrace(String table, Adopting.Rows rows, Set<String> held, Set<String> guessed, boolean whole, boolean dated) {
    boolean knows(String column) {
        return held.contains(column) && !guessed.contains(column);
    }

    /** The columns among these that it does not know. */
    Set<String> lacking(Collection<String> columns) {
        return columns.stream().filter(column -> !knows(column)).collect(Collectors.toCollection(TreeSet::new));
    }
}
