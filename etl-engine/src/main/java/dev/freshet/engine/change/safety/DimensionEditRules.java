package dev.freshet.engine.change.safety;

import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Relayout;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides whether an edit of a dimension is safe. Its versions cannot be computed again, so they stay or the edit is
 * refused.
 */
record DimensionEditRules(PlanComparison plans) {
    StepChange of(PlanNode node, PlanNode old) {
        Relayout cells = new StateLayouts(plans).between(old, node).get(0);
        List<String> changed = cells.after().names().stream()
                .filter(name -> !cells.kept().contains(name)
                        && cells.before().has(name)
                        && old.wanted().contains(name))
                .toList();
        if (!plans.permissions.fromNow() && (!plans.hasSameRows(node, Optional.of(old)) || !changed.isEmpty())) {
            throw plans.refusal(
                    "step " + node.name() + " would have other "
                            + (changed.isEmpty() ? "members" : "values in " + changed.get(0))
                            + ", and the history for making its versions again is gone; add --from-now to keep those that it has");
        } else if (!keyForm(node).equals(keyForm(old))
                || !changed.stream()
                        .allMatch(name -> WideningRules.ofType(
                                cells.before().field(name).type(),
                                cells.after().field(name).type()))) {
            throw plans.refusal(
                    "the versions that step " + node.name()
                            + " has stored do not fit its new key or types; undo that, or give the step and its table other names");
        }
        Set<String> kept = new HashSet<>(cells.kept());
        kept.addAll(changed);
        List<String> blank = cells.after().names().stream()
                .filter(name -> node.wanted().contains(name)
                        && !(kept.contains(name) && old.wanted().contains(name)))
                .filter(name -> !plans.provenance(node).value(name).equals(StepProvenance.NULL))
                .toList();
        plans.note(node, plans.provenance(node).with(blank, name -> StepProvenance.NULL));
        return StepChange.kept(
                node,
                Optional.of(old),
                List.of(new Relayout(cells.before(), cells.after(), kept, plans.zone())),
                blank);
    }

    private static List<String> keyForm(PlanNode node) {
        return node.blueprint().dependencies(Set.of()).stream()
                .map(column -> Relayout.encoding(node.input(column.port())
                        .shape()
                        .schema()
                        .field(column.name())
                        .type()))
                .toList();
    }
}
