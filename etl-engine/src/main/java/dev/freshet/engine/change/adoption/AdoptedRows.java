package dev.freshet.engine.change.adoption;

import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Adopting;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A node's current rows, as far as an adoption knows them.
 *
 * @param unknown the columns whose values no adopted table tells
 * @param table the adopted table that they go back to, or one of them
 */
record AdoptedRows(Adopting.Rows rows, Set<String> unknown, String table) {
    static AdoptedRows of(PlanNode node, RowTrace trace) {
        return new AdoptedRows(trace.rows(), trace.lacking(node.shape().schema().names()), trace.table());
    }

    /** The node's columns that are made from these of its inputs. */
    static Set<String> madeFrom(PlanNode node, Function<PlanNode, Set<String>> inputColumns) {
        return node.blueprint().columns().stream()
                .filter(column -> column.needs().stream()
                        .anyMatch(need ->
                                inputColumns.apply(node.input(need.port())).contains(need.name())))
                .map(column -> column.field().name())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Refuses the adoption unless these columns are known. */
    void require(Plan plan, Collection<String> columns, String reader) {
        List<String> lacking =
                columns.stream().filter(unknown::contains).sorted().toList();
        if (!lacking.isEmpty()) {
            throw Adoption.refusal(
                    plan,
                    table,
                    reader + " needs " + String.join(", ", lacking) + " of its rows, which no adopted table holds; add"
                            + " that to the table, or give it `existing: append` to leave its rows out of account");
        }
    }
}
