package dev.freshet.engine.change.safety;

import dev.freshet.records.spec.TableSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a backfill gets a node's current rows. */
public sealed interface BackfillSource {
    /** There are none, or they are to be left out. */
    record Nothing() implements BackfillSource {}

    /** The operator {@linkplain Recalling recalls} them. */
    record FromState() implements BackfillSource {}

    record FromFiles() implements BackfillSource {}

    /** {@code columns} maps the node's columns to the table's. Any other is NULL. */
    record FromTable(TableSpec table, Map<String, String> columns) implements BackfillSource {}

    /**
     * The operator is given its inputs' current rows.
     *
     * @param columns those of the main input that are compared with the rows that stand rejected
     * @param passed stands in for the main input, less the rows that the step has rejected
     */
    record Run(Manner manner, List<String> columns, Optional<FromTable> passed) implements BackfillSource {}

    /** How an operator is run, so that it gives the rows that it should and harms no state that stays. */
    enum Manner {
        /** As if they arrived now. What it rejects stands rejected. */
        ANEW,
        /** Without the rows that stand rejected, on its own state, to which they are no news. */
        AGAIN,
        /** Taking each row back, on a copy of its state, shows what the row was given. */
        BACKWARDS,
        /** On an empty state, which is thrown away. */
        ASIDE
    }
}
