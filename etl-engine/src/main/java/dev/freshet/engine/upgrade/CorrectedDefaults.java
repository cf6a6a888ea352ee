package dev.freshet.engine.upgrade;

import static java.util.stream.Collectors.joining;

import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Blueprint;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The corrected defaults that make a pipeline give other results than it gave under the first release.
 *
 * @param current the plan that the file gives today
 * @param former the plan that the release made of the same file
 * @param steps those that each correction touches
 */
public record CorrectedDefaults(Plan current, Plan former, Map<FormerDefault, List<String>> steps) {
    /** Present if the corrections, and no edit, are why these stored fingerprints are not the plan's. */
    public static Optional<CorrectedDefaults> explaining(Map<String, String> stored, Plan plan) {
        Plan former = plan.with(FormerDefault.spellOutAll(plan.logical()));
        if (!former.fingerprints().equals(stored)) {
            return Optional.empty();
        }
        Map<FormerDefault, List<String>> steps = new EnumMap<>(FormerDefault.class);
        for (FormerDefault corrected : FormerDefault.values()) {
            Set<String> untouched = plan.with(corrected.spellOut(plan.logical())).nodes().stream()
                    .map(CorrectedDefaults::identity)
                    .collect(Collectors.toSet());
            List<String> touched = plan.nodes().stream()
                    .filter(node -> !untouched.contains(identity(node)))
                    .map(node -> "step " + node.name())
                    .toList();
            if (!touched.isEmpty()) {
                steps.put(corrected, touched);
            }
        }
        return steps.isEmpty() ? Optional.empty() : Optional.of(new CorrectedDefaults(plan, former, steps));
    }

    /**
     * Whether going on would make new results wrong. That is so where a step behind a touched one has state, and where
     * a row would be taken back under another key or another verdict than it had. Otherwise the rows so far merely keep
     * their former values.
     */
    public boolean wouldDrift() {
        Map<String, PlanNode> formerNodes =
                former.nodes().stream().collect(Collectors.toMap(PlanNode::name, node -> node));
        Map<PlanNode, Set<String>> corrected = new HashMap<>();
        for (PlanNode node : current.nodes()) {
            PlanNode was = formerNodes.get(node.name());
            if (was == null || !was.wanted().equals(node.wanted())) {
                return true;
            }
            boolean touched = !was.operationFingerprint().equals(node.operationFingerprint());
            if (!touched && node.inputs().stream().noneMatch(edge -> corrected.containsKey(edge.from()))) {
                continue;
            }
            Blueprint blueprint = node.blueprint();
            Predicate<Blueprint.InputColumn> isCorrected = column ->
                    corrected.getOrDefault(node.input(column.port()), Set.of()).contains(column.name());
            boolean onlyDerives = blueprint.rowRule().equals(Optional.of("")) && !blueprint.isGate();
            boolean judgesOtherwise = (touched && !onlyDerives)
                    || blueprint.dependencies(Set.of()).stream().anyMatch(isCorrected);
            // A gate's verdicts are state too: its rejects wait to be replayed.
            if (blueprint.memory().isPresent()
                    || (judgesOtherwise && (node.shape().changing() || blueprint.isGate()))) {
                return true;
            }
            corrected.put(
                    node,
                    blueprint.columns().stream()
                            .filter(column -> column.needs().stream().anyMatch(isCorrected)
                                    || !blueprint
                                            .definition(column.field().name())
                                            .equals(was.blueprint()
                                                    .definition(column.field().name())))
                            .map(column -> column.field().name())
                            .collect(Collectors.toSet()));
        }
        return current.tables().stream()
                .anyMatch(table ->
                        !Collections.disjoint(table.spec().key(), corrected.getOrDefault(table.from(), Set.of())));
    }

    /** Names each step, and what has changed for it. */
    public String description() {
        return steps.entrySet().stream()
                .map(touched -> "in " + String.join(" and ", touched.getValue()) + ", "
                        + touched.getKey().correction())
                .collect(joining("; "));
    }

    /** The settings under which the pipeline goes on exactly as it did. */
    public String formerSettings() {
        return steps.entrySet().stream()
                .map(touched -> touched.getKey().setting(touched.getValue()))
                .collect(joining(", and "));
    }

    private static String identity(PlanNode node) {
        return node.name() + ": " + node.operationFingerprint();
    }
}
