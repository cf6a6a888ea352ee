package dev.freshet.flink.stage;

import dev.freshet.engine.operators.source.KeptColumns;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The way of one node's rows into another stage. At every position, each task at its start sends one {@link ShuffleParcel} to
 * each at its end.
 *
 * @param number counts the job's routes. Those of one stage are numbered in the order in which it takes them
 * @param cargo null on the way to the committer that rejects take
 */
public record ShuffleRoute(
        int number, PlanStage from, PlanStage to, @Nullable Cargo cargo) {
    /**
     * The rows that travel.
     *
     * @param reader the name of the step or table that they are for
     * @param carried the node's columns that are sent. The others arrive as NULLs
     * @param key what decides a row's shard; null where any will do
     */
    record Cargo(
            PlanNode node,
            String reader,
            int port,
            Schema carried,
            @Nullable Function<RowPack, Column[]> key) {
        RowPack narrowed(RowPack rows) {
            return under(carried, rows);
        }

        RowPack widened(RowPack rows) {
            Schema schema = node.shape().schema();
            return under(KeptColumns.areIn(rows) ? KeptColumns.addTo(schema) : schema, rows);
        }

        private static RowPack under(Schema schema, RowPack rows) {
            return rows.withColumns(
                    schema,
                    schema.fields().stream()
                            .map(field -> rows.schema().has(field.name())
                                    ? rows.column(field.name())
                                    : Column.nulls(field.type(), rows.size()))
                            .toList());
        }
    }

    Schema carried() {
        return cargo == null ? Schema.of() : cargo.carried();
    }
}
