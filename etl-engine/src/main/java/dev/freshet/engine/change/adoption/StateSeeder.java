package dev.freshet.engine.change.adoption;

import dev.freshet.engine.change.safety.StepProvenance;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.state.State;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Adopting;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Pacing;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Gives each step of a plan the state that it would have if the adopted rows had come through it. */
final class StateSeeder {
    private final Plan plan;
    private final RowTracer traces;
    private final SeedRunner runs;
    private final SourceSeeder sources;
    private final Map<PlanNode, AdoptedRows> known = new HashMap<>();

    StateSeeder(
            Plan plan,
            RowTracer traces,
            StateStore store,
            long micros,
            Scratch scratch,
            Supplier<State> scratchStates) {
        this.plan = plan;
        this.traces = traces;
        this.runs = new SeedRunner(plan, store, micros, scratch, scratchStates);
        this.sources = new SourceSeeder(traces, runs, scratchStates);
    }

    /**
     * Restores the state that steps could not compute again: surrogate keys, versions and lookup results. Returns those
     * steps.
     */
    Set<PlanNode> takeOver() {
        Set<PlanNode> takenOver = new HashSet<>();
        for (PlanNode node : plan.nodes()) {
            Keeping keeping = node.blueprint().keeping();
            Optional<Adopting> adopter = traces.adopter(node);
            if (adopter.isEmpty() || node.blueprint().memory().isEmpty() || keeping == Keeping.DERIVED) {
                continue;
            }
            for (RowTrace trace :
                    keeping == Keeping.HISTORY ? traces.whole(node).stream().toList() : traces.of(node)) {
                // A dimension's values are verified later, when its table is checked.
                if (adopter.get().needs().stream()
                        .allMatch(keeping == Keeping.HISTORY ? trace.held()::contains : trace::knows)) {
                    runs.adopt(node, trace);
                    takenOver.add(node);
                }
            }
        }
        return takenOver;
    }

    void runForward(Set<PlanNode> takenOver) {
        for (PlanNode node : plan.nodes()) {
            (node.isSource() ? sources.rows(node) : ofStep(node, takenOver.contains(node)))
                    .ifPresent(rows -> known.put(node, rows));
        }
    }

    Optional<AdoptedRows> rows(PlanNode node) {
        return Optional.ofNullable(known.get(node));
    }

    private Optional<AdoptedRows> ofStep(PlanNode node, boolean takenOver) {
        Blueprint blueprint = node.blueprint();
        Optional<RowTrace> trace = traces.whole(node);
        Optional<AdoptedRows> main = node.mainInputs().stream()
                .flatMap(edge -> rows(edge.from()).stream())
                .findFirst();
        boolean looksUp =
                blueprint.keeping() == Keeping.ANSWERS && !node.sideInputs().isEmpty();
        if (blueprint.keeping() == Keeping.HISTORY && takenOver) {
            Set<String> unknown =
                    AdoptedRows.madeFrom(node, input -> Set.copyOf(input.shape().visible()));
            unknown.removeAll(trace.orElseThrow().held());
            return Optional.of(
                    new AdoptedRows(runs.recalled(node), unknown, trace.get().table()));
        } else if (main.isEmpty()
                && trace.isPresent()
                && blueprint.keeping() == Keeping.DERIVED
                && traces.adopter(node).isPresent()) {
            return Optional.of(totals(node, trace.get()));
        } else if (trace.isPresent()
                && !node.shape().changing()
                && (blueprint.memory().isEmpty() || looksUp || blueprint.keeping() == Keeping.KEYS)) {
            if (looksUp) {
                run(node, node.inputs().subList(0, 1), trace.get().table(), false);
            }
            return Optional.of(accumulated(node, trace.get(), main));
        }
        Optional<AdoptedRows> any = main.or(() -> node.inputs().stream()
                .flatMap(edge -> rows(edge.from()).stream())
                .findFirst());
        if (any.isEmpty()) {
            return Optional.empty();
        }
        String table = main.or(() -> any).orElseThrow().table();
        requireRepeatable(node, table, looksUp && main.isPresent() && !takenOver);
        boolean readsNothingNew = trace.isPresent()
                && (looksUp ? takenOver : blueprint.memory().isEmpty() && StepProvenance.passesRows(node));
        Adopting.Rows rows = run(node, node.inputs(), table, readsNothingNew);
        Set<String> unknown = unknown(node);
        if (node.shape().changing()) {
            // A column that a table holds counts as known. If its values are wrong, that table's check fails.
            unknown.removeIf(column -> traces.of(node).stream().anyMatch(held -> held.knows(column)));
        } else if (trace.isPresent()) {
            new AdoptedRows(rows, unknown, table)
                    .require(
                            plan,
                            blueprint.keeping() == Keeping.ANSWERS ? Set.of() : node.wanted(),
                            "step " + node.name());
            return Optional.of(AdoptedRows.of(node, trace.get()));
        }
        return main.map(unused -> new AdoptedRows(rows, unknown, table));
    }

    /** Rows that only accumulate are as a table has them, unless running the step gives more of their columns. */
    private AdoptedRows accumulated(PlanNode node, RowTrace trace, Optional<AdoptedRows> input) {
        AdoptedRows traced = AdoptedRows.of(node, trace);
        Set<String> unknown = unknown(node);
        if (input.isEmpty()
                || !input.get().table().equals(trace.table())
                || node.blueprint().memory().isPresent()
                || !StepProvenance.passesRows(node)
                || !traced.unknown().containsAll(unknown)
                || traced.unknown().stream()
                        .allMatch(column ->
                                unknown.contains(column) || !node.wanted().contains(column))) {
            return traced;
        }
        return node.blueprint().isGate()
                ? input.get()
                : new AdoptedRows(run(node, node.inputs(), trace.table(), true), unknown, trace.table());
    }

    /** Totals can stand for their rows only if none of those is ever taken back. */
    private AdoptedRows totals(PlanNode node, RowTrace trace) {
        if (node.input(0).shape().changing()) {
            throw Adoption.refusal(
                    plan,
                    trace.table(),
                    "the rows that step " + node.name()
                            + " sums up can change, and no adopted table has them with their key;"
                            + " adopt such a table too, or empty this one and load the source whole");
        }
        AdoptedRows totals = AdoptedRows.of(node, trace);
        totals.require(plan, traces.adopter(node).orElseThrow().needs(), "step " + node.name());
        runs.adopt(node, trace);
        return new AdoptedRows(runs.recalled(node), Set.of(), trace.table());
    }

    private void requireRepeatable(PlanNode node, String table, boolean asksAgain) {
        Blueprint blueprint = node.blueprint();
        Optional<PlanNode> absent = node.inputs().stream()
                .map(PlanNode.Edge::from)
                .filter(input -> !known.containsKey(input))
                .findFirst();
        boolean joinsForGood = blueprint.memory().isPresent()
                && !node.shape().changing()
                && traces.whole(node).isPresent();
        if (absent.isPresent() && (asksAgain || joinsForGood)) {
            throw Adoption.refusal(
                    plan,
                    table,
                    "step " + node.name() + " needs the rows of " + absent.get().name()
                            + " for it; adopt a table that has those too");
        } else if (node.kind().equals("lag")
                || (blueprint.memory().isPresent()
                        && blueprint.keeping() == Keeping.OPAQUE
                        && !node.kind().equals("aggregate")
                        && blueprint.pacing() != Pacing.BY_TIME)) {
            throw Adoption.refusal(
                    plan,
                    table,
                    "step " + node.name()
                            + " depends on the order in which its rows came, which no table tells; give the"
                            + " table `existing: append`, or add the step afterwards with \"freshet apply --from-now\"");
        }
    }

    /**
     * {@code vouched} means that a table has the step's output, so the main input need not have every column that the
     * step reads.
     */
    private Adopting.Rows run(PlanNode node, List<PlanNode.Edge> inputs, String table, boolean vouched) {
        Map<Integer, Adopting.Rows> byPort = new LinkedHashMap<>();
        for (PlanNode.Edge edge : inputs) {
            rows(edge.from()).ifPresent(rows -> {
                boolean isSide = edge.port() != 0;
                Set<String> stored = isSide ? node.wanted() : Set.of();
                if (isSide || !vouched) {
                    rows.require(
                            plan,
                            node.blueprint().dependencies(stored).stream()
                                    .filter(column -> column.port() == edge.port())
                                    .map(Blueprint.InputColumn::name)
                                    .toList(),
                            "step " + node.name());
                }
                byPort.put(edge.port(), rows.rows());
            });
        }
        return runs.run(node, byPort, traces.of(node), table);
    }

    private Set<String> unknown(PlanNode node) {
        return AdoptedRows.madeFrom(
                node, input -> rows(input).map(AdoptedRows::unknown).orElse(Set.of()));
    }
}
