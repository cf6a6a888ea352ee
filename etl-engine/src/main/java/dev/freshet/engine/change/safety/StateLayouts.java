package dev.freshet.engine.change.safety;

import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Relayout;
import dev.freshet.engine.step.Storing;
import dev.freshet.records.type.Schema;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compares the columns that a step stores under the old plan with those under the new. */
record StateLayouts(PlanComparison plans) {
    List<Relayout> between(PlanNode old, PlanNode node) {
        List<Schema> before = layouts(old);
        List<Schema> after = layouts(node);
        return IntStream.range(0, after.size())
                .mapToObj(i -> new Relayout(
                        before.get(i),
                        after.get(i),
                        after.get(i).names().stream()
                                .filter(name -> before.get(i).has(name)
                                        && plans.provenance(old)
                                                .value(name)
                                                .equals(plans.provenance(node).value(name)))
                                .collect(Collectors.toSet()),
                        plans.zone()))
                .toList();
    }

    /** Whether what was stored gives the step all that it now needs. */
    boolean suffice(List<Relayout> relayouts, PlanNode node) {
        return plans.emptyOperator(node) instanceof Storing
                ? relayouts.stream().allMatch(relayout -> lost(relayout, node).isEmpty())
                : relayouts.stream().allMatch(Relayout::changesNothing);
    }

    /** The columns in which existing rows should have values that were not stored. */
    private List<String> lost(Relayout relayout, PlanNode node) {
        return relayout.after().names().stream()
                .filter(name -> !relayout.kept().contains(name)
                        && !plans.provenance(node).value(name).equals(StepProvenance.NULL))
                .toList();
    }

    private List<Schema> layouts(PlanNode node) {
        if (plans.emptyOperator(node) instanceof Storing storing) {
            return storing.layouts();
        }
        Schema schema = node.shape().schema();
        List<String> stored = node.blueprint().keeping() == Keeping.ANSWERS ? ownColumns(node) : schema.names();
        return List.of(
                schema.select(stored.stream().filter(node.wanted()::contains).toList()));
    }

    static List<String> ownColumns(PlanNode node) {
        return node.blueprint().columns().stream()
                .filter(column -> !column.carried() || column.needs().stream().anyMatch(need -> need.port() != 0))
                .map(column -> column.field().name())
                .toList();
    }
}
