package dev.freshet.engine.change.safety;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Recalling;
import dev.freshet.engine.step.Storing;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds a {@link BackfillSource} for each node whose current rows are needed, preferring state and tables to running steps. */
public final class BackfillPlanner {
    /** A node's rows are needed, and are kept nowhere. */
    static final class Missing extends Exception {
        private static final long serialVersionUID = 1;

        final transient PlanNode node;

        Missing(PlanNode node) {
            this.node = node;
        }
    }

    private final PlanComparison plans;
    private final List<Plan.Table> trusted;
    private final Map<PlanNode, Set<String>> demands = new HashMap<>();
    private final Map<PlanNode, BackfillSource> rowSources = new HashMap<>();

    private BackfillPlanner(PlanComparison plans, List<Plan.Table> trusted) {
        this.plans = plans;
        this.trusted = trusted;
    }

    /**
     * @param trusted the old plan's tables that may be read
     * @param wanted the columns that are needed of nodes, beside those that fresh steps need
     */
    static Map<PlanNode, BackfillSource> plan(
            PlanComparison plans,
            Map<PlanNode, StepChange> steps,
            List<Plan.Table> trusted,
            Map<PlanNode, Set<String>> wanted)
            throws Missing {
        BackfillPlanner supply = new BackfillPlanner(plans, trusted);
        wanted.forEach(supply::demand);
        List<PlanNode> nodes = plans.after.nodes();
        for (int i = nodes.size() - 1; i >= 0; i--) {
            supply.provide(requireNonNull(steps.get(nodes.get(i))));
        }
        return supply.rowSources;
    }

    /** Whether a step that starts empty needs only the rows that it looks up, and not those of its main input. */
    public static boolean needsOnlySides(StepChange step) {
        return step.isFresh()
                && !step.node().isSource()
                && step.node().blueprint().keeping() == Keeping.ANSWERS
                && !step.node().shape().changing();
    }

    private void provide(StepChange step) throws Missing {
        PlanNode node = step.node();
        Set<String> columns = demands.get(node);
        if (needsOnlySides(step)) {
            demandInputs(node, node.wanted(), node.sideInputs());
        }
        if (node.isSource()) {
            if (columns != null) {
                rowSources.put(node, ofSource(step, columns));
            }
        } else if (step.isFresh() && !needsOnlySides(step)) {
            rowSources.put(node, run(step, BackfillSource.Manner.ANEW, node.wanted(), Optional.empty()));
        } else if (columns != null) {
            rowSources.put(node, ofStep(step, columns));
        }
    }

    private BackfillSource ofSource(StepChange source, Set<String> columns) throws Missing {
        PlanNode node = source.node();
        boolean inFiles = plans.permissions.sourcesInFiles().contains(node.name())
                && node.shape().visible().containsAll(columns);
        if (source.old().isEmpty()) {
            return new BackfillSource.Nothing();
        } else if (!node.shape().changing()) {
            Optional<BackfillSource.FromTable> table =
                    tableWith(plans.provenance(node).exactRows(), node, columns);
            return inFiles ? new BackfillSource.FromFiles() : table.isPresent() ? table.get() : missing(node);
        } else if (Collections.disjoint(source.blank(), columns)
                || plans.permissions.readsRowsOf(node.name())
                || plans.permissions.fromNow()) {
            return new BackfillSource.FromState();
        }
        throw new Missing(node);
    }

    private BackfillSource ofStep(StepChange step, Set<String> columns) throws Missing {
        PlanNode node = step.node();
        Blueprint blueprint = node.blueprint();
        if (plans.emptyOperator(node) instanceof Recalling recalling) {
            if (recalling.alsoPassesInput()) {
                demand(node.input(0), columns);
            }
            return new BackfillSource.FromState();
        }
        Optional<BackfillSource.FromTable> table =
                tableWith(plans.provenance(node).exactRows(), node, columns);
        if (table.isPresent() && step.rules() != StepChange.Rules.TO_PROVE) {
            return table.get();
        } else if (blueprint.memory().isEmpty() || blueprint.keeping() == Keeping.KEYS) {
            BackfillSource.Manner manner = step.continues() ? BackfillSource.Manner.AGAIN : BackfillSource.Manner.ANEW;
            Set<String> made = step.continues() ? columns : node.wanted();
            return run(step, manner, made, passedBefore(step, made));
        } else if (blueprint.keeping() == Keeping.DERIVED) {
            return run(step, BackfillSource.Manner.ASIDE, node.wanted(), Optional.empty());
        } else if (blueprint.keeping() == Keeping.ANSWERS && node.shape().changing()) {
            return run(step, BackfillSource.Manner.BACKWARDS, columns, Optional.empty());
        } else if (step.isFresh() && !step.continues()) {
            return run(step, BackfillSource.Manner.ANEW, node.wanted(), Optional.empty());
        } else if (plans.emptyOperator(node) instanceof Storing
                && !plans.permissions.rebuilt().isEmpty()) {
            // What the rows found when they came is kept nowhere, so only a rebuild may look them up again.
            return run(step, BackfillSource.Manner.AGAIN, columns, Optional.empty());
        }
        return missing(node);
    }

    private BackfillSource run(
            StepChange step,
            BackfillSource.Manner manner,
            Set<String> columns,
            Optional<BackfillSource.FromTable> passed) {
        PlanNode node = step.node();
        boolean readsSides = manner == BackfillSource.Manner.ANEW || manner == BackfillSource.Manner.ASIDE;
        if (passed.isEmpty()) {
            demandInputs(node, columns, readsSides ? node.inputs() : node.mainInputs());
        }
        return new BackfillSource.Run(manner, List.copyOf(needed(node, columns, 0)), passed);
    }

    /** Where a step's input rows are kept nowhere, the step's own table often holds all the columns that it reads. */
    private Optional<BackfillSource.FromTable> passedBefore(StepChange step, Set<String> columns) {
        PlanNode node = step.node();
        return step.old()
                .filter(old -> StepProvenance.onlyRejects(node)
                        && !node.shape().changing()
                        && plans.permissions.sourcesInFiles().isEmpty())
                .filter(old -> plans.provenance(old.input(0))
                        .exactRows()
                        .equals(plans.provenance(node.input(0)).exactRows()))
                .flatMap(old -> tableWith(plans.provenance(old).exactRows(), node.input(0), needed(node, columns, 0)));
    }

    private Optional<BackfillSource.FromTable> tableWith(String exactRows, PlanNode node, Set<String> columns) {
        StepProvenance provenance = plans.provenance(node);
        List<String> valued = columns.stream()
                .filter(name -> !provenance.value(name).equals(StepProvenance.NULL))
                .sorted()
                .toList();
        for (Plan.Table table : trusted) {
            StepProvenance held = plans.provenance(table.from());
            Map<String, String> found = new LinkedHashMap<>();
            for (String name : valued) {
                table.spec().schema().names().stream()
                        .filter(column -> held.value(column).equals(provenance.value(name))
                                && !plans.gaps.has(
                                        HistoryGaps.ofTable(table.spec().name(), column)))
                        .findFirst()
                        .ifPresent(column -> found.put(name, column));
            }
            if (held.exactRows().equals(exactRows) && found.size() == valued.size()) {
                return Optional.of(new BackfillSource.FromTable(table.spec(), found));
            }
        }
        return Optional.empty();
    }

    private BackfillSource missing(PlanNode node) throws Missing {
        if (plans.permissions.fromNow() && !node.shape().changing()) {
            return new BackfillSource.Nothing();
        }
        throw new Missing(node);
    }

    private void demandInputs(PlanNode node, Set<String> columns, List<PlanNode.Edge> inputs) {
        inputs.forEach(edge -> demand(edge.from(), needed(node, columns, edge.port())));
    }

    /** The input columns that the step needs, with those by which a later retraction is recognized. */
    private static Set<String> needed(PlanNode node, Set<String> columns, int port) {
        PlanNode input = node.input(port);
        Set<String> needed = new TreeSet<>(
                input.shape().changing()
                        ? input.shape().key().orElseGet(() -> List.copyOf(input.wanted()))
                        : List.of());
        node.blueprint().dependencies(columns).stream()
                .filter(column -> column.port() == port)
                .forEach(column -> needed.add(column.name()));
        return needed;
    }

    private void demand(PlanNode node, Set<String> columns) {
        demands.computeIfAbsent(node, unknown -> new HashSet<>()).addAll(columns);
    }
}
