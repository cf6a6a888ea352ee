package dev.freshet.engine.plan;

import static java.util.stream.Collectors.joining;

import dev.freshet.pipeline.FormerDefault;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The corrected defaults that make a pipeline give other results than it gave under the first release.
 *
 * @param former the plan that the release made of the same file
 * @param steps those that each correction touches
 */
public record Corrections(Plan former, Map<FormerDefault, List<String>> steps) {
    /** Present if the corrections, and no edit, are why these stored fingerprints are not the plan's. */
    public static Optional<Corrections> explaining(Map<String, String> stored, Plan plan) {
        Plan former = Plan.of(FormerDefault.spellOutAll(plan.pipeline()));
        if (!former.fingerprints().equals(stored)) {
            return Optional.empty();
        }
        Map<FormerDefault, List<String>> steps = new EnumMap<>(FormerDefault.class);
        for (FormerDefault corrected : FormerDefault.values()) {
            Set<String> untouched = Plan.of(corrected.spellOut(plan.pipeline())).nodes().stream()
                    .map(Corrections::identity)
                    .collect(Collectors.toSet());
            List<String> touched = plan.nodes().stream()
                    .filter(node -> !untouched.contains(identity(node)))
                    .map(node -> "step " + node.name())
                    .toList();
            if (!touched.isEmpty()) {
                steps.put(corrected, touched);
            }
        }
        return steps.isEmpty() ? Optional.empty() : Optional.of(new Corrections(former, steps));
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

    private static String identity(Node node) {
        return node.name() + ": " + node.description();
    }
}
