package dev.freshet.engine.plan;

import dev.freshet.engine.step.Blueprint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Inserts into a plan the steps that {@link dev.freshet.engine.step.PlanningContext#amend} asks for. */
final class StepAmendments {
    /** Each amended step, and the step that follows it with the added rows. */
    private final Map<PlanNode, PlanNode> followers = new LinkedHashMap<>();
    /** For each follower, the steps that it must wait for although it does not read them. */
    private final Map<PlanNode, List<PlanNode>> amenders = new HashMap<>();

    void add(PlanNode amended, Blueprint amendment, PlanNode amender) {
        PlanNode follower = followers.computeIfAbsent(
                amended,
                node -> new PlanNode(
                        node.name() + ".amended",
                        "add rows to",
                        node.name(),
                        node.name(),
                        List.of(new PlanNode.Edge(0, node)),
                        amendment));
        amenders.computeIfAbsent(follower, node -> new ArrayList<>()).add(amender);
    }

    /** The node that has all of this one's rows, added ones included. */
    PlanNode amended(PlanNode node) {
        return followers.getOrDefault(node, node);
    }

    /** Adds the followers, turns readers over to them, and keeps each node after all that it waits for. */
    void weaveInto(List<PlanNode> nodes) {
        followers.forEach((amended, follower) -> {
            Set<PlanNode> upstream = new HashSet<>();
            collect(follower, upstream);
            nodes.stream()
                    .filter(node -> !upstream.contains(node))
                    .forEach(node -> node.replaceInput(amended, follower));
        });
        nodes.addAll(followers.values());
        Set<PlanNode> ordered = new LinkedHashSet<>();
        nodes.forEach(node -> collect(node, ordered));
        nodes.clear();
        nodes.addAll(ordered);
    }

    /** Adds all that the node waits for, and then the node. */
    private void collect(PlanNode node, Set<PlanNode> into) {
        if (!into.contains(node)) {
            node.inputs().forEach(edge -> collect(edge.from(), into));
            amenders.getOrDefault(node, List.of()).forEach(amender -> collect(amender, into));
            into.add(node);
        }
    }
}
