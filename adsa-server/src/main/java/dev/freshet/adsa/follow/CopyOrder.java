package dev.freshet.adsa.follow;

import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Keeping;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The order in which sources are first read. A lookup takes what is there when a row arrives, so the sources of its
 * other side must come before those of its rows. A join gives the same rows in any order, and only prefers its right
 * side first.
 */
public final class CopyOrder {
    private final Set<String> preferred = new LinkedHashSet<>();

    /** For each source, those that must come before it. It has no cycle. */
    private final Map<String, Set<String>> prerequisites = new HashMap<>();

    public CopyOrder(Plan plan) {
        Set<PlanNode> visited = new LinkedHashSet<>();
        for (int i = plan.nodes().size() - 1; i >= 0; i--) {
            visit(plan.nodes().get(i), visited);
        }
        visited.stream().filter(PlanNode::isSource).forEach(source -> preferred.add(source.name()));
        List<PlanNode> lookups = plan.nodes().stream()
                .filter(node -> node.inputs().size() > 1 && node.blueprint().keeping() == Keeping.ANSWERS)
                .toList();
        // Where demands contradict each other, the source whose own rows are looked up outranks those joined to it.
        lookups.forEach(lookup -> require(mainSource(side(lookup)), mainSource(lookup.input(0))));
        for (PlanNode lookup : lookups) {
            for (String first : sources(side(lookup))) {
                sources(lookup.input(0)).forEach(then -> require(first, then));
            }
        }
    }

    /** All of the plan's sources. */
    public List<String> sources() {
        Set<String> order = new LinkedHashSet<>();
        preferred.forEach(source -> place(source, order));
        return List.copyOf(order);
    }

    /** The sources that must be read before this one, directly or through others. */
    public Set<String> before(String source) {
        Set<String> earlier = new LinkedHashSet<>();
        place(source, earlier);
        earlier.remove(source);
        return earlier;
    }

    private void require(String first, String then) {
        if (!first.equals(then) && !before(first).contains(then)) {
            prerequisites.computeIfAbsent(then, source -> new LinkedHashSet<>()).add(first);
        }
    }

    private void place(String source, Set<String> order) {
        if (!order.contains(source)) {
            prerequisites.getOrDefault(source, Set.of()).forEach(first -> place(first, order));
            order.add(source);
        }
    }

    private static PlanNode side(PlanNode lookup) {
        return lookup.inputs().get(0).from();
    }

    private static String mainSource(PlanNode node) {
        return node.isSource() ? node.name() : mainSource(node.input(0));
    }

    private static List<String> sources(PlanNode node) {
        Set<PlanNode> upstream = new LinkedHashSet<>();
        visit(node, upstream);
        return upstream.stream().filter(PlanNode::isSource).map(PlanNode::name).toList();
    }

    private static void visit(PlanNode node, Set<PlanNode> visited) {
        if (!visited.contains(node)) {
            node.inputs().forEach(input -> visit(input.from(), visited));
            visited.add(node);
        }
    }
}
