package dev.freshet.flink.stage;

import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Decides which steps run together, and whether their rows can be split among shards. */
final class StagePlacement {
    /** The steps of one stage. The first decides how rows are split, and the others take what it leaves them. */
    record Group(List<PlanNode> nodes, boolean splits) {}

    private final List<Group> groups = new ArrayList<>();
    private final Map<PlanNode, Group> homes = new HashMap<>();

    private StagePlacement() {}

    /** Each group comes after those that it reads. A source with no key is in none, as the reader does all its work. */
    static List<Group> of(Plan plan) {
        StagePlacement placement = new StagePlacement();
        List<PlanNode> nodes = plan.nodes();
        for (int from = 0, to = 1; from < nodes.size(); from = to++) {
            for (int index = from; index < to; index++) {
                to = Math.max(to, lastSharer(nodes.get(index), nodes) + 1);
            }
            placement.placeStretch(nodes.subList(from, to));
        }
        return placement.groups;
    }

    /** Steps that share state take turns within a position, so they stay together, with all that leads from one to another. */
    private void placeStretch(List<PlanNode> stretch) {
        Set<PlanNode> behind = new HashSet<>();
        for (PlanNode node : stretch) {
            if (shares(node) || node.inputs().stream().anyMatch(input -> behind.contains(input.from()))) {
                behind.add(node);
            } else {
                place(node);
            }
        }
        Set<PlanNode> ahead = new HashSet<>();
        Group together = new Group(new ArrayList<>(), false);
        for (int index = stretch.size() - 1; index >= 0; index--) {
            PlanNode node = stretch.get(index);
            if (behind.contains(node) && (shares(node) || ahead.contains(node))) {
                node.inputs().forEach(input -> ahead.add(input.from()));
                together.nodes().add(0, node);
                homes.put(node, together);
            }
        }
        if (!behind.isEmpty()) {
            groups.add(together);
        }
        stretch.stream()
                .filter(node -> behind.contains(node) && !together.nodes().contains(node))
                .forEach(this::place);
    }

    private void place(PlanNode node) {
        if (node.isSource() && node.blueprint().memory().isEmpty()) {
            return;
        }
        Group home = node.inputs().size() == 1 && isStateless(node)
                ? homes.get(node.inputs().get(0).from())
                : null;
        if (home == null) {
            home = new Group(new ArrayList<>(), splits(node));
            groups.add(home);
        }
        home.nodes().add(node);
        homes.put(node, home);
    }

    private static boolean shares(PlanNode node) {
        return !node.blueprint().sharedStates().isEmpty();
    }

    /** Numbers that are handed out come from one counter, whatever key they are stored under. */
    private static boolean splits(PlanNode node) {
        Blueprint blueprint = node.blueprint();
        return isStateless(node)
                || (blueprint.keeping() != Keeping.KEYS
                        && StageGraph.inputs(node).stream()
                                .allMatch(input ->
                                        blueprint.partitioner(input.port()).isPresent()));
    }

    private static int lastSharer(PlanNode node, List<PlanNode> nodes) {
        return IntStream.range(0, nodes.size())
                .filter(index -> !Collections.disjoint(
                        nodes.get(index).blueprint().sharedStates(),
                        node.blueprint().sharedStates()))
                .max()
                .orElse(-1);
    }

    /** On one machine a user's step gets away with state that it has not declared, so its operator is asked too. */
    private static boolean isStateless(PlanNode node) {
        if (node.blueprint().memory().isPresent()) {
            return false;
        }
        Probe probe = new Probe(node, new ArrayList<>());
        var unused = node.blueprint().newOperator(probe);
        return probe.opened().isEmpty();
    }

    private record Probe(PlanNode node, List<String> opened) implements OperatorContext {
        @Override
        public Schema schema() {
            return node.shape().schema();
        }

        @Override
        public boolean isWanted(String column) {
            return node.wanted().contains(column);
        }

        @Override
        public int packSize() {
            return 1;
        }

        @Override
        public State state(String name) {
            opened.add(name);
            return new HeapStateStore().open(name);
        }

        @Override
        public State sharedState(String name) {
            return state(name);
        }
    }
}
