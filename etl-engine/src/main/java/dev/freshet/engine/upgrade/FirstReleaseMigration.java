package dev.freshet.engine.upgrade;

import dev.freshet.engine.logical.LogicalPlan;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.plan.Planner;
import dev.freshet.engine.step.StepKind;
import dev.freshet.engine.yaml.YamlFrontEnd;
import dev.freshet.pipeline.Setting;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.TableSettings;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.spec.TableSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Turns what the first release recorded of a plan into today's form. A data folder of that release holds YAML and hashes,
 * and a Flink job's state only the hashes.
 *
 * <p>That release identified a step by its description. So it kept apart some steps that are only spelled differently,
 * and it merged some that differ, such as {@code by: [a, b]} and {@code by: ["a, b"]}. Its state was stored accordingly,
 * and the migrated plan has the same nodes as it had.
 */
public final class FirstReleaseMigration {
    /** The kinds whose description is their settings as the user wrote them. */
    private static final Set<String> DESCRIBED_AS_WRITTEN =
            Set.of("foreign_key", "join", "lookup", "rename", "select", "surrogate_key", "unpivot");

    private FirstReleaseMigration() {}

    /** The plan that the release ran, given the YAML that it recorded. Errors will name the file. */
    public static Plan recordedPlan(Path file, String yaml) {
        Pipeline pipeline = Pipeline.of(Setting.ofLiteral(file, yaml));
        List<StepKind> kinds = Plan.customKinds();
        LogicalPlan logical = FormerDefault.spellOutAll(new YamlFrontEnd(kinds).read(pipeline));
        Plan released = new Planner(logical, kinds, FirstReleaseMigration::signature).plan(pipeline);
        // A step that was merged into another has in effect had that one's operation.
        Map<String, Operation> inEffect = new HashMap<>();
        for (PlanNode node : released.nodes()) {
            logical.step(node.name())
                    .ifPresent(step -> node.aliases().forEach(alias -> inEffect.put(alias, step.operation())));
        }
        LogicalPlan ran = logical.withSteps(
                step -> step.withOperation(inEffect.getOrDefault(step.name().text(), step.operation())));
        return released.with(keepSpellingsApart(ran.withTables(table -> withKeyInEffect(table, released))));
    }

    /** The node that keeps the latest row of each key for a table may have been merged into another table's. */
    private static TableSettings withKeyInEffect(TableSettings table, Plan released) {
        return released.nodes().stream()
                .filter(node -> node.aliases().contains(table.name() + ".key"))
                .findAny()
                .flatMap(node -> node.shape().key())
                .map(key ->
                        table.withKey(key.stream().map(table.from()::withText).toList()))
                .orElse(table);
    }

    /** The plan, with no two steps merged that the release would have given a state each. */
    public static LogicalPlan keepSpellingsApart(LogicalPlan plan) {
        return plan.withSteps(step ->
                DESCRIBED_AS_WRITTEN.contains(step.operation().kind()) ? step.withMergeGroup(step.written()) : step);
    }

    /**
     * Today's fingerprints for those that the release stored. A part that the release would have hashed otherwise under
     * this plan keeps its old hash, which equals none of today's.
     */
    public static Map<String, String> fingerprints(Map<String, String> stored, Plan plan) {
        Map<String, String> expected = releasedParts(plan);
        Map<String, String> migrated = new TreeMap<>(stored);
        plan.fingerprints().forEach((part, fingerprint) -> {
            if (Digest.hex(expected.getOrDefault(part, "")).equals(stored.get(part))) {
                migrated.put(part, fingerprint);
            }
        });
        return migrated;
    }

    /** The text that the release hashed for each part of a plan. */
    private static Map<String, String> releasedParts(Plan plan) {
        Map<String, String> parts = new HashMap<>();
        parts.put("timezone", plan.logical().zone().normalized().getId());
        Map<String, List<String>> sharers = new HashMap<>();
        for (PlanNode node : plan.nodes()) {
            parts.put(
                    (node.isSource() ? "source " : "step ") + node.name(),
                    signature(node) + node.shape().schema() + node.shape().key());
            parts.put("what " + node.name() + " stores", new TreeSet<>(node.wanted()).toString());
            node.blueprint()
                    .sharedStates()
                    .forEach(shared -> sharers.computeIfAbsent(shared.name(), name -> new ArrayList<>())
                            .add(node.name()));
        }
        sharers.forEach((state, steps) -> parts.put("the order of steps in " + state, steps.toString()));
        for (Plan.Table table : plan.tables()) {
            TableSpec spec = table.spec();
            parts.put("table " + spec.name(), table.from().name() + spec.schema() + spec.key() + spec.group());
        }
        return parts;
    }

    private static String signature(PlanNode node) {
        return node.kind() + " " + node.description() + " of "
                + node.inputs().stream()
                        .map(edge -> edge.port() + ":" + edge.from().name())
                        .toList();
    }
}
