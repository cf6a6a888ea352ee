package dev.freshet.engine.plan;

import dev.freshet.engine.operators.BuiltInSteps;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.StepKind;
import dev.freshet.engine.views.PlannedView;
import dev.freshet.engine.views.ViewPlanner;
import dev.freshet.pipeline.AlertSettings;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Pipeline;
import dev.freshet.pipeline.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A pipeline whose parts are known to fit.
 *
 * @param nodes each after all that it reads
 */
public record Plan(Pipeline pipeline, List<Node> nodes, List<Table> tables, List<Alert> alerts) {
    /** A table, and the node whose visible columns fill it. */
    public record Table(TableSpec spec, Node from) {}

    /** An alert, and the node whose visible columns it posts. */
    public record Alert(AlertSettings settings, Node from) {}

    /** The built-in kinds of step and those on the class path. */
    public static List<StepKind> stepKinds() {
        List<StepKind> kinds = new ArrayList<>(BuiltInSteps.all());
        try {
            ServiceLoader.load(StepKind.class).forEach(kinds::add);
        } catch (ServiceConfigurationError e) {
            throw new FreshetException(Fault.USAGE, "a step on the class path cannot be loaded: " + e.getMessage(), e);
        }
        return kinds;
    }

    /** The form of each kind's settings, by its name. */
    public static Map<String, Form> stepForms() {
        Map<String, Form> forms = new TreeMap<>();
        stepKinds().forEach(kind -> forms.put(kind.name(), kind.form()));
        return forms;
    }

    public static Plan of(Pipeline pipeline) {
        return of(pipeline, stepKinds());
    }

    public static Plan of(Pipeline pipeline, List<StepKind> kinds) {
        Plan plan = new Planner(pipeline, kinds).plan();
        var unusedOnceChecked = plan.views();
        return plan;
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
        parts.put("timezone", pipeline.zone().normalized().getId());
        Map<String, List<String>> sharers = new TreeMap<>();
        for (Node node : nodes) {
            parts.put(
                    (node.isSource() ? "source " : "step ") + node.name(),
                    node.signature() + node.shape().schema() + node.shape().key());
            node.blueprint()
                    .memory()
                    .ifPresent(memory ->
                            parts.put("what " + node.name() + " stores", new TreeSet<>(node.wanted()).toString()));
            node.blueprint()
                    .sharedStates()
                    .forEach(shared -> sharers.computeIfAbsent(shared.name(), name -> new ArrayList<>())
                            .add(node.name()));
        }
        sharers.forEach((state, steps) -> parts.put("the order of steps in " + state, steps.toString()));
        for (Table table : tables) {
            TableSpec spec = table.spec();
            parts.put("table " + spec.name(), table.from().name() + spec.schema() + spec.key() + spec.group());
        }
        parts.replaceAll((name, meaning) -> Digest.hex(meaning));
        return parts;
    }
}
