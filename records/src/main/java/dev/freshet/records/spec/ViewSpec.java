package dev.freshet.records.spec;

import dev.freshet.records.type.Type;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A table that the warehouse derives from tables and other views, as the planner worked it out.
 *
 * @param sql one query, with no semicolon at its end
 * @param period the least time from the start of one refresh to that of the next
 * @param inputs the tables and views that the query reads
 * @param partitioning present only where a refresh may soundly skip partitions
 * @param polled whether the result can change with no commit: it depends on the clock, or on an open table
 * @param definition a hash of all that decides the view's columns and rows, its inputs' definitions included
 */
public record ViewSpec(
        String name,
        String sql,
        Duration period,
        int priority,
        List<String> inputs,
        Optional<Partitioning> partitioning,
        boolean polled,
        String definition) {
    /**
     * The promise that a row of one input bears only on those rows of the view whose {@code column} has the value of
     * its own {@code inputColumn}. A change to any other input may bear on every row.
     *
     * @param byDay whether the value is the date of the input's, not the input's itself
     * @param type of the view's column
     */
    public record Partitioning(String column, String input, String inputColumn, boolean byDay, Type type) {}

    public ViewSpec {
        inputs = List.copyOf(inputs);
    }
}
