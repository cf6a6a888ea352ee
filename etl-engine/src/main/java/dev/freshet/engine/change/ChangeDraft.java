package dev.freshet.engine.change;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Node;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.spec.TableSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out a {@link PlanChange}: which tables are filled anew and from what, or else why it is refused. */
final class ChangeDraft {
    private final Comparison plans;
    private final Map<Node, StepChange> steps = new LinkedHashMap<>();
    private final Map<String, TableChange> tables = new LinkedHashMap<>();
    private final Map<String, String> conflicts = new LinkedHashMap<>();
    private final Map<Node, Set<String>> wanted = new HashMap<>();
    private Map<Node, Recipe> recipes = Map.of();

    private ChangeDraft(Comparison plans) {
        this.plans = plans;
        SourceChanges sources = new SourceChanges(plans);
        StepChanges others = new StepChanges(plans);
        plans.after.nodes().forEach(node -> steps.put(node, node.isSource() ? sources.of(node) : others.of(node)));
        for (Plan.Table table : plans.after.tables()) {
            TableChange change = TableChange.of(table, plans);
            tables.put(table.spec().name(), change);
            change.conflict(plans).ifPresent(why -> conflicts.put(table.spec().name(), why));
        }
    }

    static PlanChange workOut(Comparison plans) {
        Refusals refusals = new Refusals(plans);
        refusals.requireSameFooting();
        ChangeDraft draft = new ChangeDraft(plans);
        List<String> unasked = draft.unaskedConflicts();
        if (!unasked.isEmpty()) {
            throw refusals.unless(
                    unasked,
                    "table " + unasked.get(0) + " " + draft.conflicts.get(unasked.get(0))
                            + ", so what it holds would be wrong");
        }
        try {
            return draft.supplied();
        } catch (Supply.Missing missing) {
            String name = missing.node.name();
            if (!plans.terms.rebuilt().isEmpty() && Terms.hasTable(name, plans.after)) {
                return workOut(new Comparison(
                        plans.before, plans.after, plans.terms.withRowsOf(name, plans.after), plans.gaps));
            }
            throw refusals.unless(draft.starvedBy(missing.node), refusals.lack(missing.node));
        }
    }

    /** A change that has been worked out, opened again so that more rows can be {@linkplain #alsoSupplies asked for}. */
    static ChangeDraft of(PlanChange change) {
        ChangeDraft draft =
                new ChangeDraft(new Comparison(change.before(), change.after(), change.terms(), change.plans.gaps));
        try {
            draft.supplied();
        } catch (Supply.Missing missing) {
            throw new IllegalStateException("the same terms have supplied these rows before", missing);
        }
        return draft;
    }

    PlanChange change() {
        return with(recipes);
    }

    /** The least terms, from these on, on which the change can be made. */
    static Optional<Terms> allowing(Comparison asked, Terms terms) {
        ChangeDraft draft = new ChangeDraft(new Comparison(asked.before, asked.after, terms, asked.gaps));
        if (!draft.unaskedConflicts().isEmpty()) {
            return allowing(asked, terms.rebuilding(draft.unaskedConflicts()));
        } else if (!terms.rebuilt().stream().allMatch(name -> draft.table(name).isOwn())) {
            return Optional.empty();
        }
        try {
            return Optional.of(draft.supplied().plans.terms);
        } catch (Supply.Missing missing) {
            Terms more = missing.node.isSource()
                    ? terms.withRowsOf(missing.node.name(), asked.after)
                    : terms.rebuilding(asked.tablesBehind(missing.node));
            return more.equals(terms) ? Optional.empty() : allowing(asked, more);
        }
    }

    private List<String> unaskedConflicts() {
        return conflicts.keySet().stream()
                .filter(name -> !plans.terms.rebuilt().contains(name))
                .toList();
    }

    private List<String> starvedBy(Node missing) {
        return plans.tablesBehind(missing).stream()
                .filter(name -> table(name).before().isEmpty()
                        || !table(name).lacking(plans).isEmpty())
                .toList();
    }

    private TableChange table(String name) {
        return requireNonNull(tables.get(name));
    }

    /** First what must be had, then whatever else can be. */
    private PlanChange supplied() throws Supply.Missing {
        List<TableChange> desirable = new ArrayList<>();
        for (TableChange table : List.copyOf(tables.values())) {
            boolean isNew = table.before().isEmpty();
            if (plans.terms.rebuilt().contains(table.spec().name())
                    || (isNew && table.table().from().shape().changing())) {
                new Refusals(plans).requireOwn(table);
                wanted.merge(
                        table.table().from(), Set.copyOf(table.spec().schema().names()), ChangeDraft::union);
                tables.put(table.spec().name(), table.withRows());
            } else if (table.isOwn() && (isNew || !table.lacking(plans).isEmpty())) {
                desirable.add(table);
            }
        }
        List<Node> toProve = steps.values().stream()
                .filter(step -> step.continues() && step.rules() == StepChange.Rules.TO_PROVE)
                .map(StepChange::node)
                .toList();
        toProve.stream().filter(node -> node.shape().changing()).forEach(node -> wanted.putIfAbsent(node, Set.of()));
        recipes = Supply.plan(plans, steps, trusted(), wanted);
        for (TableChange table : desirable) {
            if (alsoSupplies(
                    table.table().from(),
                    Set.copyOf(table.spec().schema().names()),
                    table.before().isEmpty())) {
                tables.put(table.spec().name(), table.withRows());
            }
        }
        toProve.stream().filter(node -> node.blueprint().isGate()).forEach(node -> alsoSupplies(node, Set.of(), false));
        return with(recipes);
    }

    /** Returns whether these columns of the node's rows can be had too. If they can, they will be. */
    boolean alsoSupplies(Node node, Set<String> columns, boolean inPart) {
        Map<Node, Set<String>> more = new HashMap<>(wanted);
        more.merge(node, columns, ChangeDraft::union);
        Map<Node, Recipe> fuller;
        try {
            fuller = Supply.plan(plans, steps, trusted(), more);
        } catch (Supply.Missing missing) {
            return false;
        }
        if (!inPart && with(fuller).leavesOutRows(node)) {
            return false;
        }
        recipes = fuller;
        wanted.putAll(more);
        return true;
    }

    private PlanChange with(Map<Node, Recipe> chosen) {
        return new PlanChange(plans, steps, List.copyOf(tables.values()), chosen);
    }

    /** A table that is rebuilt for no edit of the plan is taken to be damaged. */
    private List<Plan.Table> trusted() {
        return plans.before.tables().stream()
                .filter(table -> TableChange.isOwn(table.spec())
                        && !plans.gaps.has(Gaps.ofTable(table.spec().name())))
                .filter(table -> table.spec().writes() != TableSpec.Writes.UPSERTS
                        && table.spec().onRefusal() == TableSpec.OnRefusal.HALT)
                .filter(table -> {
                    String name = table.spec().name();
                    return !plans.terms.rebuilt().contains(name)
                            || conflicts.containsKey(name)
                            || !table(name).lacking(plans).isEmpty();
                })
                .toList();
    }

    private static Set<String> union(Set<String> some, Set<String> others) {
        return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
    }
}
