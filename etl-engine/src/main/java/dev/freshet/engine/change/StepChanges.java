package dev.freshet.engine.change;

import dev.freshet.engine.plan.Node;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Relayout;
import dev.freshet.engine.step.Shape;
import dev.freshet.engine.step.Storing;
import dev.freshet.records.type.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Decides what becomes of each step, after those that it reads, and notes what its results then mean. */
final class StepChanges {
    private final Comparison plans;

    StepChanges(Comparison plans) {
        this.plans = plans;
    }

    StepChange of(Node node) {
        Optional<Node> old = plans.counterpart(node);
        plans.note(
                node,
                Meaning.ofStep(node, plans::meaning, old.filter(Meaning::sifts).isPresent()));
        StepChange change = node.blueprint().memory().isEmpty()
                ? ofStateless(node, old)
                : switch (node.blueprint().keeping()) {
                    case KEYS -> StepChange.stateless(node, old, hasSameRows(node, old), StepChange.Rules.SAME);
                    case HISTORY -> old.isEmpty() ? afresh(node, old) : ofHistory(node, old.get());
                    case DERIVED, ANSWERS, OPAQUE -> ofState(node, old);
                };
        boolean mayDrift = !node.shape().changing() || node.blueprint().keeping() == Keeping.HISTORY;
        if (plans.terms.fromNow() && mayDrift && !plans.isFree(node)) {
            passOffAsOld(node, old);
        }
        return change;
    }

    private StepChange ofStateless(Node node, Optional<Node> old) {
        if (!Meaning.sifts(node) || old.filter(was -> hasSameRules(node, was)).isPresent()) {
            return StepChange.stateless(node, old, hasSameRows(node, old), StepChange.Rules.SAME);
        }
        boolean loosened = old.filter(was -> node.blueprint().isGate() && isLoosened(node, was))
                .isPresent();
        if (!loosened && plans.isFree(node)) {
            plans.note(node, plans.meaning(node).withOtherRows());
            return StepChange.stateless(node, old, false, StepChange.Rules.SAME);
        }
        // Only a gate can let a row out again that today's rules would not let in.
        boolean excused = plans.terms.fromNow()
                && (node.blueprint().isGate() || !node.shape().changing());
        return StepChange.stateless(
                node,
                old,
                old.isEmpty() || hasSameRows(node, old),
                loosened || excused ? StepChange.Rules.FROM_NOW : StepChange.Rules.TO_PROVE);
    }

    private StepChange ofState(Node node, Optional<Node> counterpart) {
        if (counterpart.isEmpty()
                || !hasSameRows(node, counterpart)
                || !knowsItsRows(node, counterpart.get())
                || isAskedToStartOver(node)) {
            return afresh(node, counterpart);
        }
        List<Relayout> relayouts = relayouts(node, counterpart.get());
        boolean isKept = plans.specimen(node) instanceof Storing
                ? relayouts.stream().allMatch(relayout -> lost(relayout, node).isEmpty())
                : relayouts.stream().allMatch(Relayout::changesNothing);
        return isKept ? StepChange.kept(node, counterpart, relayouts, List.of()) : afresh(node, counterpart);
    }

    /** Made again, a step may give rows other results than it did, unless those follow from its inputs or are out of its hands. */
    private StepChange afresh(Node node, Optional<Node> old) {
        Keeping keeping = node.blueprint().keeping();
        boolean repeatable = keeping == Keeping.DERIVED
                || (keeping == Keeping.ANSWERS && !node.shape().changing() && !isAskedToStartOver(node));
        if (!repeatable) {
            Meaning meaning = plans.meaning(node).withOtherValues(ownColumns(node));
            plans.note(node, Meaning.passesRows(node) ? meaning : meaning.withOtherRows());
        }
        return StepChange.fresh(node, old, repeatable && hasSameRows(node, old));
    }

    private StepChange ofHistory(Node node, Node old) {
        List<Relayout> relayouts = relayouts(node, old);
        Relayout cells = relayouts.get(0);
        List<String> changed = cells.after().names().stream()
                .filter(name -> !cells.kept().contains(name)
                        && cells.before().has(name)
                        && old.wanted().contains(name))
                .toList();
        if (!plans.terms.fromNow() && (!hasSameRows(node, Optional.of(old)) || !changed.isEmpty())) {
            throw plans.refusal(
                    "step " + node.name() + " would have other "
                            + (changed.isEmpty() ? "members" : "values in " + changed.get(0))
                            + ", and the history for making its versions again is gone; add --from-now to keep those that it has");
        } else if (!keyForm(node).equals(keyForm(old))
                || !changed.stream()
                        .allMatch(name -> Widening.ofType(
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
                .filter(name -> !plans.meaning(node).value(name).equals(Meaning.NULL))
                .toList();
        plans.note(node, plans.meaning(node).with(blank, name -> Meaning.NULL));
        return StepChange.kept(
                node,
                Optional.of(old),
                List.of(new Relayout(cells.before(), cells.after(), kept, plans.zone())),
                blank);
    }

    /** Lets all that was made of the step's rows stand, although they would be others today. */
    private void passOffAsOld(Node node, Optional<Node> old) {
        Meaning model = plans.meaning(old.orElseGet(() -> node.input(0)));
        List<String> known = node.shape().schema().names().stream()
                .filter(name -> model.values().containsKey(name)
                        && !plans.meaning(node).value(name).equals(Meaning.NULL))
                .filter(name -> Widening.ofType(
                        old.orElseGet(() -> node.input(0))
                                .shape()
                                .schema()
                                .field(name)
                                .type(),
                        node.shape().schema().field(name).type()))
                .toList();
        plans.note(node, plans.meaning(node).withRowsOf(model).with(known, model::value));
    }

    /** A step whose rows cannot be had from its state is run again for the tables that are to be rebuilt from it. */
    private boolean isAskedToStartOver(Node node) {
        Keeping keeping = node.blueprint().keeping();
        boolean forgetsRows = keeping == Keeping.OPAQUE
                || (keeping == Keeping.ANSWERS
                        && !node.shape().changing()
                        && !(plans.specimen(node) instanceof Storing));
        return forgetsRows
                && plans.isFree(node)
                && plans.tablesBehind(node).stream().anyMatch(plans.terms.rebuilt()::contains);
    }

    /** Rows with no key are known by all their columns. */
    private boolean knowsItsRows(Node node, Node old) {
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
                && plans.meaning(node.input(0))
                        .values()
                        .equals(plans.meaning(old.input(0)).values());
    }

    private boolean hasSameRows(Node node, Optional<Node> old) {
        return old.filter(was ->
                        plans.meaning(was).rows().equals(plans.meaning(node).rows()))
                .isPresent();
    }

    private boolean hasSameRules(Node node, Node old) {
        return node.description().equals(old.description()) && reads(node).equals(reads(old));
    }

    private boolean isLoosened(Node node, Node old) {
        return Widening.ofRules(old.blueprint().conditions(), node.blueprint().conditions())
                && reads(old).entrySet().containsAll(reads(node).entrySet());
    }

    private Map<Blueprint.InputColumn, String> reads(Node node) {
        return node.blueprint().dependencies(Set.of()).stream()
                .collect(Collectors.toMap(
                        column -> column,
                        column -> plans.meaning(node.input(column.port())).value(column.name())));
    }

    private List<Relayout> relayouts(Node node, Node old) {
        List<Schema> before = layouts(old);
        List<Schema> after = layouts(node);
        return IntStream.range(0, after.size())
                .mapToObj(i -> new Relayout(
                        before.get(i),
                        after.get(i),
                        after.get(i).names().stream()
                                .filter(name -> before.get(i).has(name)
                                        && plans.meaning(old)
                                                .value(name)
                                                .equals(plans.meaning(node).value(name)))
                                .collect(Collectors.toSet()),
                        plans.zone()))
                .toList();
    }

    /** The columns in which existing rows should have values that were not stored. */
    private List<String> lost(Relayout relayout, Node node) {
        return relayout.after().names().stream()
                .filter(name -> !relayout.kept().contains(name)
                        && !plans.meaning(node).value(name).equals(Meaning.NULL))
                .toList();
    }

    private List<Schema> layouts(Node node) {
        if (plans.specimen(node) instanceof Storing storing) {
            return storing.layouts();
        }
        Schema schema = node.shape().schema();
        List<String> stored = node.blueprint().keeping() == Keeping.ANSWERS ? ownColumns(node) : schema.names();
        return List.of(
                schema.select(stored.stream().filter(node.wanted()::contains).toList()));
    }

    private static List<String> ownColumns(Node node) {
        return node.blueprint().columns().stream()
                .filter(column -> !column.carried() || column.needs().stream().anyMatch(need -> need.port() != 0))
                .map(column -> column.field().name())
                .toList();
    }

    private static List<String> keyForm(Node node) {
        return node.blueprint().dependencies(Set.of()).stream()
                .map(column -> Relayout.encoding(node.input(column.port())
                        .shape()
                        .schema()
                        .field(column.name())
                        .type()))
                .toList();
    }
}
