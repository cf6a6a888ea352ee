package dev.freshet.engine.plan;

import dev.freshet.engine.step.Algorithms;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.spec.TableSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which algorithm each step uses when the input is known to end.
 *
 * <p>A step that has a blocking algorithm uses it wherever nothing downstream can tell: every later step must {@linkplain
 * Blueprint#ignoresHistory ignore history}, and no table may let the latest row win. Sizes play no part, since
 * blocking operators stay in memory for as long as their input fits.
 */
public final class OfflinePlan {
    private final Plan plan;
    /** For each node, the nearest step or table that would notice if it gave only its final rows, in another order. */
    private final Map<PlanNode, String> observers = new HashMap<>();

    private final Set<PlanNode> retracting = new HashSet<>();

    public OfflinePlan(Plan plan) {
        this.plan = plan;
        findObservers();
        for (PlanNode node : plan.nodes()) {
            if (node.shape().changing() && blocking(node).isEmpty() && !onlyPassesOnAdditions(node)) {
                retracting.add(node);
            }
        }
    }

    public Plan plan() {
        return plan;
    }

    /** Throws if a step forces an algorithm that it may not use. */
    public void requireForcedAlgorithms() {
        for (PlanNode node : plan.nodes()) {
            Optional<Setting> forced = node.blueprint().algorithms().flatMap(Algorithms::forced);
            if (forced.isPresent() && wanted(node).isPresent() && observers.containsKey(node)) {
                throw forced.get()
                        .error(forced.get().text() + " gives only final rows, but " + observation(node) + "; write "
                                + Algorithms.STREAMING + ", or leave the algorithm out");
            }
        }
    }

    /** What replaces the node's own operator, if anything does. */
    public Optional<Algorithms.Blocking> blocking(PlanNode node) {
        return observers.containsKey(node) ? Optional.empty() : wanted(node);
    }

    /** Whether the table's packs can hold rows that it does not end up with. */
    public boolean needsFold(Plan.Table table) {
        return table.spec().writes() == TableSpec.Writes.UPSERTS || retracting.contains(table.from());
    }

    /** The choice and its reason, for a node that has one to make. */
    Optional<String> describe(PlanNode node) {
        return node.blueprint().algorithms().map(algorithms -> {
            String name = blocking(node).map(Algorithms.Blocking::name).orElse(Algorithms.STREAMING);
            if (wanted(node).isPresent() && observers.containsKey(node)) {
                return algorithms
                                .forced()
                                .map(forced -> "cannot be " + forced.text())
                                .orElse(name) + ", since " + observation(node);
            }
            return algorithms.forced().isPresent() ? name + ", as the step says" : name;
        });
    }

    private void findObservers() {
        for (Plan.Table table : plan.tables()) {
            if (table.spec().writes() == TableSpec.Writes.UPSERTS) {
                observers.put(table.from(), "table " + table.spec().name());
            }
        }
        for (int i = plan.nodes().size() - 1; i >= 0; i--) {
            PlanNode node = plan.nodes().get(i);
            String observer = node.blueprint().ignoresHistory() ? observers.get(node) : "step " + node.name();
            if (observer != null) {
                node.inputs().forEach(edge -> observers.put(edge.from(), observer));
            }
        }
    }

    private boolean onlyPassesOnAdditions(PlanNode node) {
        return node.blueprint().ignoresHistory()
                && node.blueprint().memory().isEmpty()
                && node.inputs().stream().map(PlanNode.Edge::from).noneMatch(retracting::contains);
    }

    private String observation(PlanNode node) {
        return observers.get(node) + " sees each row as it comes";
    }

    private static Optional<Algorithms.Blocking> wanted(PlanNode node) {
        return node.blueprint().algorithms().flatMap(Algorithms::wanted);
    }
}
