package dev.freshet.engine.change.safety;

import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Relayout;
import dev.freshet.engine.step.Shape;
import dev.freshet.engine.step.Storing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides whether each step keeps its state under an edit, and notes the provenance of its results. Steps must come
 * after those that they read.
 */
final class StepEditRules {
    private final PlanComparison plans;
    private final StateLayouts layouts;

    StepEditRules(PlanComparison plans) {
        this.plans = plans;
        this.layouts = new StateLayouts(plans);
    }

    StepChange of(PlanNode node) {
        Optional<PlanNode> old = plans.counterpart(node);
        plans.note(
                node,
                StepProvenance.ofStep(
                        node,
                        plans::provenance,
                        old.filter(StepProvenance::onlyRejects).isPresent()));
        StepChange change = node.blueprint().memory().isEmpty()
                ? ofStateless(node, old)
                : switch (node.blueprint().keeping()) {
                    case KEYS -> StepChange.stateless(node, old, plans.hasSameRows(node, old), StepChange.Rules.SAME);
                    case HISTORY ->
                        old.isEmpty() ? afresh(node, old) : new DimensionEditRules(plans).of(node, old.get());
                    case DERIVED, ANSWERS, OPAQUE -> ofState(node, old);
                };
        boolean mayDrift = !node.shape().changing() || node.blueprint().keeping() == Keeping.HISTORY;
        if (plans.permissions.fromNow() && mayDrift && !plans.isFree(node)) {
            keepOldResults(node, old);
        }
        return change;
    }

    private StepChange ofStateless(PlanNode node, Optional<PlanNode> old) {
        if (!StepProvenance.onlyRejects(node)
                || old.filter(was -> hasSameRules(node, was)).isPresent()) {
            return StepChange.stateless(node, old, plans.hasSameRows(node, old), StepChange.Rules.SAME);
        }
        boolean loosened = old.filter(was -> node.blueprint().isGate() && isLoosened(node, was))
                .isPresent();
        if (!loosened && plans.isFree(node)) {
            plans.note(node, plans.provenance(node).withOtherRows());
            return StepChange.stateless(node, old, false, StepChange.Rules.SAME);
        }
        // Only a check can let a retraction through whose row would fail the edited rules.
        boolean excused = plans.permissions.fromNow()
                && (node.blueprint().isGate() || !node.shape().changing());
        return StepChange.stateless(
                node,
                old,
                old.isEmpty() || plans.hasSameRows(node, old),
                loosened || excused ? StepChange.Rules.FROM_NOW : StepChange.Rules.TO_PROVE);
    }

    private StepChange ofState(PlanNode node, Optional<PlanNode> counterpart) {
        if (counterpart.isEmpty()
                || !plans.hasSameRows(node, counterpart)
                || !knowsItsRows(node, counterpart.get())
                || isAskedToStartOver(node)) {
            return afresh(node, counterpart);
        }
        List<Relayout> relayouts = layouts.between(counterpart.get(), node);
        return layouts.suffice(relayouts, node)
                ? StepChange.kept(node, counterpart, relayouts, List.of())
                : afresh(node, counterpart);
    }

    /**
     * Starts a step with an empty state. Unless its results follow from its inputs alone, existing rows may then get
     * other results than they had.
     */
    private StepChange afresh(PlanNode node, Optional<PlanNode> old) {
        Keeping keeping = node.blueprint().keeping();
        boolean repeatable = keeping == Keeping.DERIVED
                || (keeping == Keeping.ANSWERS && !node.shape().changing() && !isAskedToStartOver(node));
        if (!repeatable) {
            StepProvenance provenance = plans.provenance(node).withOtherValues(StateLayouts.ownColumns(node));
            plans.note(node, StepProvenance.passesRows(node) ? provenance : provenance.withOtherRows());
        }
        return StepChange.fresh(node, old, repeatable && plans.hasSameRows(node, old));
    }

    /**
     * For {@code --from-now}: keeps all that was made of the step's rows, although the edited step would give others.
     */
    private void keepOldResults(PlanNode node, Optional<PlanNode> old) {
        StepProvenance model = plans.provenance(old.orElseGet(() -> node.input(0)));
        List<String> known = node.shape().schema().names().stream()
                .filter(name -> model.values().containsKey(name)
                        && !plans.provenance(node).value(name).equals(StepProvenance.NULL))
                .filter(name -> WideningRules.ofType(
                        old.orElseGet(() -> node.input(0))
                                .shape()
                                .schema()
                                .field(name)
                                .type(),
                        node.shape().schema().field(name).type()))
                .toList();
        plans.note(node, plans.provenance(node).withRowsOf(model).with(known, model::value));
    }

    /** A step whose rows cannot be had from its state is run again for the tables that are to be rebuilt from it. */
    private boolean isAskedToStartOver(PlanNode node) {
        Keeping keeping = node.blueprint().keeping();
        boolean forgetsRows = keeping == Keeping.OPAQUE
                || (keeping == Keeping.ANSWERS
                        && !node.shape().changing()
                        && !(plans.emptyOperator(node) instanceof Storing));
        return forgetsRows
                && plans.isFree(node)
                && plans.tablesBehind(node).stream().anyMatch(plans.permissions.rebuilt()::contains);
    }

    /**
     * Whether the step can still recognize the rows that it has answered. Rows with no key are recognized by all their
     * columns.
     */
    private boolean knowsItsRows(PlanNode node, PlanNode old) {
        Shape input = node.input(0).shape();
        if (node.blueprint().keeping() != Keeping.ANSWERS) {
            return true;
        } else if (!input.changing() || input.key().isPresent()) {
            return input.changing() == old.input(0).shape().changing()
                    && input.key().equals(old.input(0).shape().key())
                    && reads(node).equals(reads(old));
        }
        return input.schema().equals(old.input(0).shape().schema())
                && node.input(0).wanted().equals(old.input(0).wanted())
                && plans.provenance(node.input(0))
                        .values()
                        .equals(plans.provenance(old.input(0)).values());
    }

    private boolean hasSameRules(PlanNode node, PlanNode old) {
        return node.operationFingerprint().equals(old.operationFingerprint())
                && reads(node).equals(reads(old));
    }

    private boolean isLoosened(PlanNode node, PlanNode old) {
        return WideningRules.ofRules(
                        old.blueprint().conditions(), node.blueprint().conditions())
                && reads(old).entrySet().containsAll(reads(node).entrySet());
    }

    private Map<Blueprint.InputColumn, String> reads(PlanNode node) {
        return node.blueprint().dependencies(Set.of()).stream()
                .collect(Collectors.toMap(
                        column -> column,
                        column -> plans.provenance(node.input(column.port())).value(column.name())));
    }
}
