package dev.freshet.engine.plan;

import dev.freshet.engine.logical.Fingerprint;
import dev.freshet.engine.logical.LogicalPlan;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.StepKind;
import dev.freshet.engine.views.PlannedView;
import dev.freshet.engine.views.ViewPlanner;
import dev.freshet.engine.yaml.YamlFrontEnd;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.sections.AlertSettings;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;

/**
 * A logical plan whose parts are known to fit, with a node for each source and each distinct step.
 *
 * @param pipeline where and how it runs
 * @param nodes each after all that it reads
 */
public record Plan(
        Pipeline pipeline, LogicalPlan logical, List<PlanNode> nodes, List<Table> tables, List<Alert> alerts) {
    /** A table, and the node whose visible columns fill it. */
    public record Table(TableSpec spec, PlanNode from) {}

    /** An alert, and the node whose visible columns it posts. */
    public record Alert(AlertSettings settings, PlanNode from) {}

    /** The kinds of step that jars on the class path add. */
    public static List<StepKind> customKinds() {
        List<StepKind> kinds = new ArrayList<>();
        try {
            ServiceLoader.load(StepKind.class).forEach(kinds::add);
        } catch (ServiceConfigurationError e) {
            throw new FreshetException(Fault.USAGE, "a step on the class path cannot be loaded: " + e.getMessage(), e);
        }
        return kinds;
    }

    public static Plan of(Pipeline pipeline) {
        return of(pipeline, customKinds());
    }

    public static Plan of(Pipeline pipeline, List<StepKind> customKinds) {
        return of(new YamlFrontEnd(customKinds).read(pipeline), pipeline, customKinds);
    }

    /** The pipeline's plan, with its state {@linkplain LogicalPlan#laidOutLike laid out} as under the recorded one. */
    public static Plan following(LogicalPlan recorded, Pipeline pipeline) {
        List<StepKind> kinds = customKinds();
        Map<String, Form> forms = new HashMap<>();
        kinds.forEach(kind -> forms.put(kind.name(), kind.form()));
        return of(new YamlFrontEnd(kinds).read(pipeline).laidOutLike(recorded, forms), pipeline, kinds);
    }

    /** The plan of a recorded logical plan, in the {@linkplain Pipeline#surrounding surroundings} of today's pipeline. */
    public static Plan restored(LogicalPlan recorded, Pipeline today) {
        return of(
                recorded,
                today.surrounding(
                        recorded.name(), recorded.zone(), recorded.quotients(), recorded.sources(), recorded.tables()),
                customKinds());
    }

    private static Plan of(LogicalPlan logical, Pipeline pipeline, List<StepKind> customKinds) {
        Plan plan = new Planner(logical, customKinds, PlanNode::fingerprint).plan(pipeline);
        var unusedOnceChecked = plan.views();
        return plan;
    }

    /** Plans anew, with other steps between the same sources and tables. */
    public Plan with(LogicalPlan other) {
        return of(other, pipeline, customKinds());
    }

    public List<SourceSpec> sources() {
        return pipeline.sources().stream().map(SourceSettings::spec).toList();
    }

    public List<TableSpec> tableSpecs() {
        return tables.stream().map(Table::spec).toList();
    }

    /** Each after all that it reads. They are no part of the {@link #fingerprints}: a view can always be made anew. */
    public List<PlannedView> views() {
        return ViewPlanner.plan(pipeline.views(), tableSpecs());
    }

    public List<ViewSpec> viewSpecs() {
        return views().stream().map(PlannedView::spec).toList();
    }

    public boolean needsClockTicks() {
        return nodes.stream().anyMatch(node -> node.blueprint().pacing() == Pacing.BY_TIME);
    }

    /**
     * A hash of each part that decides results or the layout of state, by the part's name. A log may be replayed only
     * under a plan with the same ones. Tuning, pacing and addresses are not among them.
     */
    public Map<String, String> fingerprints() {
        Map<String, String> parts = new TreeMap<>();
        parts.put("timezone", Fingerprint.of(logical.zone().normalized()));
        Map<String, List<String>> sharers = new TreeMap<>();
        for (PlanNode node : nodes) {
            parts.put(
                    (node.isSource() ? "source " : "step ") + node.name(),
                    Fingerprint.of(
                            node.fingerprint(),
                            node.shape().schema(),
                            node.shape().key()));
            node.blueprint()
                    .memory()
                    .ifPresent(memory -> parts.put(
                            "what " + node.name() + " stores", Fingerprint.of(node.wanted(), memory.partitionKey())));
            node.blueprint()
                    .sharedStates()
                    .forEach(shared -> sharers.computeIfAbsent(shared.name(), name -> new ArrayList<>())
                            .add(node.name()));
        }
        sharers.forEach((state, steps) -> parts.put("the order of steps in " + state, Fingerprint.of(steps)));
        for (Table table : tables) {
            TableSpec spec = table.spec();
            parts.put(
                    "table " + spec.name(),
                    Fingerprint.of(table.from().name(), spec.schema(), spec.key(), spec.group()));
        }

        return parts;
    }
}
