package dev.freshet.engine.change;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Node;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Keeping;
import dev.freshet.records.spec.TableSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A move from one plan to another that leaves no stored total or key wrong. Working it out reads no row. */
public final class PlanChange {
    final Comparison plans;
    final Map<Node, StepChange> steps = new LinkedHashMap<>();
    private final Map<String, TableChange> tables = new LinkedHashMap<>();
    private final Map<String, String> conflicts = new LinkedHashMap<>();
    private final Map<Node, Set<String>> wanted = new HashMap<>();
    private Map<Node, Recipe> recipes = Map.of();

    private PlanChange(Comparison plans) {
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

    /** Throws a usage error, which names the command that would allow the change if there is one. */
    public static PlanChange between(Plan before, Plan after, Terms terms, Gaps gaps) {
        Comparison plans = new Comparison(before, after, terms, gaps);
        Refusals refusals = new Refusals(plans);
        refusals.requireSameFooting();
        PlanChange change = new PlanChange(plans);
        List<String> unasked = change.unaskedConflicts();
        if (!unasked.isEmpty()) {
            throw refusals.unless(
                    unasked,
                    "table " + unasked.get(0) + " " + change.conflicts.get(unasked.get(0))
                            + ", so what it holds would be wrong");
        }
        try {
            return change.supplied();
        } catch (Supply.Missing missing) {
            throw refusals.unless(change.starvedBy(missing.node), refusals.lack(missing.node));
        }
    }

    /** The least terms, from these on, on which the change can be made. */
    static Optional<Terms> allowing(Comparison asked, Terms terms) {
        PlanChange change = new PlanChange(new Comparison(asked.before, asked.after, terms, asked.gaps));
        if (!change.unaskedConflicts().isEmpty()) {
            return allowing(asked, terms.rebuilding(change.unaskedConflicts()));
        } else if (!terms.rebuilt().stream().allMatch(name -> change.table(name).isOwn())) {
            return Optional.empty();
        }
        try {
            return Optional.of(change.supplied().plans.terms);
        } catch (Supply.Missing missing) {
            Terms more = missing.node.isSource()
                    ? terms.withFilesOf(missing.node.name())
                    : terms.rebuilding(asked.tablesBehind(missing.node));
            return more.equals(terms) ? Optional.empty() : allowing(asked, more);
        }
    }

    public Plan before() {
        return plans.before;
    }

    public Plan after() {
        return plans.after;
    }

    public Terms terms() {
        return plans.terms;
    }

    public List<TableChange> tables() {
        return List.copyOf(tables.values());
    }

    /** The old plan's tables whose rows are needed. */
    public List<TableSpec> tablesRead() {
        return recipes.values().stream()
                .map(recipe -> recipe instanceof Recipe.Run run
                        ? run.passed()
                        : Optional.of(recipe)
                                .filter(Recipe.FromTable.class::isInstance)
                                .map(Recipe.FromTable.class::cast))
                .flatMap(Optional::stream)
                .map(Recipe.FromTable::table)
                .distinct()
                .toList();
    }

    /** The steps whose rejects so far no longer stand, unless they are reported again. */
    public List<String> restarted() {
        Set<String> names =
                new TreeSet<>(plans.before.nodes().stream().map(Node::name).toList());
        for (StepChange step : steps.values()) {
            if (isRunAnew(step) || forgetsRejects(step)) {
                names.add(step.node().name());
            } else if (step.old().isPresent()) {
                names.remove(step.node().name());
            }
        }
        return List.copyOf(names);
    }

    /** What is incomplete afterwards. */
    public Gaps gaps() {
        Set<String> gaps = new TreeSet<>();
        for (StepChange step : steps.values()) {
            if (step.node().isSource()) {
                step.blank().stream()
                        .filter(column -> !mended(step).contains(column))
                        .forEach(column -> gaps.add(Gaps.ofSource(step.node().name(), column)));
            }
        }
        for (TableChange table : tables.values()) {
            String name = table.spec().name();
            if (table.filled()
                    ? leavesOutRows(table.table().from())
                    : table.before().isEmpty() || plans.gaps.has(Gaps.ofTable(name))) {
                gaps.add(Gaps.ofTable(name));
            }
            table.spec().schema().names().stream()
                    .filter(column -> !table.filled()
                            && (table.lacking(plans).contains(column) || plans.gaps.has(Gaps.ofTable(name, column))))
                    .forEach(column -> gaps.add(Gaps.ofTable(name, column)));
        }
        return new Gaps(gaps);
    }

    /**
     * Whether the new plan gives all that stays the very results of the old. It can then follow the log beside the old
     * one while its tables are filled, and take over at any position.
     */
    public boolean canRunBeside() {
        return tables.values().stream().anyMatch(TableChange::filled)
                && tables.values().stream().noneMatch(TableChange::isAltered)
                && !plans.terms.fromNow()
                && sharers(plans.before).equals(sharers(plans.after))
                && steps.values().stream().allMatch(step -> {
                    Blueprint blueprint = step.node().blueprint();
                    boolean handsOutKeys = !blueprint.sharedStates().isEmpty()
                            || (step.continues() && blueprint.keeping() == Keeping.KEYS);
                    boolean runsOnItsState = recipe(step.node()).orElse(null) instanceof Recipe.Run run
                            && run.manner() != Recipe.Manner.BACKWARDS;
                    return (step.isUntouched()
                                    || (!step.continues()
                                            && blueprint.sharedStates().isEmpty()))
                            && !(handsOutKeys && runsOnItsState)
                            && mended(step).isEmpty();
                });
    }

    /** What happens, a sentence a line. Empty if the two plans give the same results. */
    public List<String> description() {
        return new Wording(this).lines();
    }

    Optional<Recipe> recipe(Node node) {
        return Optional.ofNullable(recipes.get(node));
    }

    /** The columns of a keyed source whose values come from its files. */
    List<String> mended(StepChange source) {
        return source.node().isSource()
                        && plans.terms.sourcesInFiles().contains(source.node().name())
                ? source.blank().stream()
                        .filter(source.node().shape().visible()::contains)
                        .toList()
                : List.of();
    }

    /** It sees again all rows that it has rejected, or else they are no longer its input's. */
    boolean forgetsRejects(StepChange step) {
        return (isRunAnew(step)
                        && recipes.get(step.node()) instanceof Recipe.Run run
                        && run.passed().isEmpty()
                        && !leavesOutRows(step.node()))
                || (!step.continues()
                        && !step.node().isSource()
                        && step.node().input(0).shape().changing());
    }

    /** The recipes that do not run a step, by which this node's rows are had. */
    Stream<Map.Entry<Node, Recipe>> origins(Node node) {
        Recipe recipe = recipes.get(node);
        if (recipe instanceof Recipe.Run run) {
            return run.passed()
                    .map(table -> Stream.of(Map.<Node, Recipe>entry(node, table)))
                    .orElseGet(() -> node.inputs().stream()
                            .flatMap(edge -> origins(edge.from()))
                            .distinct());
        }
        return recipe == null ? Stream.empty() : Stream.of(Map.entry(node, recipe));
    }

    boolean leavesOutRows(Node node) {
        return origins(node)
                .anyMatch(origin -> origin.getValue() instanceof Recipe.Nothing
                        && plans.counterpart(origin.getKey()).isPresent());
    }

    private boolean isRunAnew(StepChange step) {
        return recipes.get(step.node()) instanceof Recipe.Run run && run.manner() == Recipe.Manner.ANEW;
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
        for (TableChange table : tables()) {
            boolean isNew = table.before().isEmpty();
            if (plans.terms.rebuilt().contains(table.spec().name())
                    || (isNew && table.table().from().shape().changing())) {
                new Refusals(plans).requireOwn(table);
                wanted.merge(
                        table.table().from(), Set.copyOf(table.spec().schema().names()), PlanChange::union);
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
        return this;
    }

    private boolean alsoSupplies(Node node, Set<String> columns, boolean inPart) {
        Map<Node, Set<String>> more = new HashMap<>(wanted);
        more.merge(node, columns, PlanChange::union);
        Map<Node, Recipe> enough = recipes;
        try {
            recipes = Supply.plan(plans, steps, trusted(), more);
        } catch (Supply.Missing missing) {
            return false;
        }
        if (!inPart && leavesOutRows(node)) {
            recipes = enough;
            return false;
        }
        wanted.putAll(more);
        return true;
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

    private static List<String> sharers(Plan plan) {
        return plan.nodes().stream()
                .filter(node -> !node.blueprint().sharedStates().isEmpty())
                .map(Node::name)
                .toList();
    }

    private static Set<String> union(Set<String> some, Set<String> others) {
        return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
    }
}
