package dev.freshet.engine.plan;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.engine.logical.LogicalPlan;
import dev.freshet.engine.logical.LogicalStep;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.operators.BuiltInSteps;
import dev.freshet.engine.operators.source.SourceStep;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.TableSettings;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Plans each step after those it reads, computes identical steps once, and then works out which columns are read. */
public final class Planner {
    /** Planning recurses along the steps that a step reads. */
    private static final int LONGEST_CHAIN = 200;

    private final LogicalPlan logical;
    private final List<StepKind> customKinds;
    private final Function<PlanNode, String> identity;
    private final Map<String, LogicalStep> steps = new LinkedHashMap<>();
    private final Map<String, PlanNode> byName = new HashMap<>();
    private final Map<List<String>, PlanNode> byIdentity = new HashMap<>();
    private final Map<String, PlanNode> firstSharers = new HashMap<>();
    private final List<PlanNode> nodes = new ArrayList<>();
    private final List<String> underway = new ArrayList<>();
    private final StepAmendments amendments = new StepAmendments();

    /** Nodes with the same {@code identity} are computed once. */
    public Planner(LogicalPlan logical, List<StepKind> customKinds, Function<PlanNode, String> identity) {
        this.logical = logical;
        this.customKinds = customKinds;
        this.identity = identity;
    }

    /** Alerts that the pipeline has no settings for are left out. */
    public Plan plan(Pipeline pipeline) {
        for (SourceSpec source : logical.sources()) {
            PlanNode node = new PlanNode(
                    source.name(),
                    PlanNode.SOURCE,
                    source.orderBy().map(column -> "order by " + column).orElse(""),
                    source.orderBy(),
                    List.of(),
                    SourceStep.blueprint(source, logical.zone()));
            source.orderBy().ifPresent(column -> node.want(List.of(column)));
            byName.put(node.name(), node);
            nodes.add(node);
        }
        for (LogicalStep step : logical.steps()) {
            String name = step.name().text();
            if (byName.containsKey(name)) {
                throw step.name().error("a source is already named " + quote(name) + "; give the step another name");
            }
            steps.put(name, step);
        }
        logical.steps().forEach(this::planned);
        amendments.weaveInto(nodes);
        byName.replaceAll((name, node) -> amendments.amended(node));
        List<Plan.Table> tables = new ArrayList<>();
        for (TableSettings table : logical.tables()) {
            tables.add(TablePlanner.plan(table, resolve(table.from()), logical.zone(), node -> add(node, "")));
        }
        List<Plan.Alert> alerts = new ArrayList<>();
        for (LogicalPlan.Alert alert : logical.alerts()) {
            PlanNode from = resolve(alert.from());
            from.want(from.shape().visible());
            pipeline.alerts().stream()
                    .filter(settings -> settings.name().equals(alert.name()))
                    .forEach(settings -> alerts.add(new Plan.Alert(settings, from)));
        }
        markWantedColumns(tables);
        return new Plan(pipeline, logical, List.copyOf(nodes), List.copyOf(tables), List.copyOf(alerts));
    }

    /** The node that a reference such as {@code sales} or {@code routed.large} stands for. */
    private PlanNode resolve(PlacedText reference) {
        String name = reference.text();
        int dot = name.indexOf('.');
        if (dot >= 0) {
            return branch(name.substring(0, dot), name.substring(dot + 1), reference);
        }
        PlanNode node = resolve(name, reference);
        Set<String> branches = node.blueprint().branches().keySet();
        if (!branches.isEmpty()) {
            throw reference.error(
                    name + " has branches; read one of " + name + "." + String.join(", " + name + ".", branches));
        }
        return node;
    }

    private PlanNode branch(String step, String branch, PlacedText reference) {
        PlanNode trunk = resolve(step, reference);
        Map<String, Function<Input, Blueprint>> branches = trunk.blueprint().branches();
        Function<Input, Blueprint> planning = branches.get(branch);
        if (planning == null) {
            throw reference.error("no branch " + quote(branch) + " in " + step + suggestion(branch, branches.keySet()));
        }
        return byName.computeIfAbsent(reference.text(), name -> {
            Blueprint blueprint = planning.apply(new Input(0, step, trunk.shape(), logical.zone()));
            return add(
                    new PlanNode(name, "branch", branch, branch, List.of(new PlanNode.Edge(0, trunk)), blueprint), "");
        });
    }

    private PlanNode resolve(String name, PlacedText reference) {
        if (underway.contains(name)) {
            List<String> cycle = underway.subList(underway.indexOf(name), underway.size());
            throw reference.error("these steps form a cycle: " + String.join(" reads ", cycle) + " reads " + name);
        }
        PlanNode known = byName.get(name);
        LogicalStep step = steps.get(name);
        if (known != null) {
            return known;
        } else if (step == null) {
            Set<String> names = new TreeSet<>(byName.keySet());
            names.addAll(steps.keySet());
            throw reference.error("no source or step " + quote(name) + suggestion(name, names));
        } else if (underway.size() == LONGEST_CHAIN) {
            throw reference.error(
                    "more than " + LONGEST_CHAIN + " steps each read a later one; put steps after those they read");
        }
        return planned(step);
    }

    private PlanNode planned(LogicalStep step) {
        String name = step.name().text();
        PlanNode known = byName.get(name);
        if (known != null) {
            return known;
        }
        underway.add(name);
        StepPlanning planning = new StepPlanning(step, logical, this::resolve);
        PlanNode node = planning.node(
                step.operation() instanceof Operation.Custom custom
                        ? planCustom(custom, planning)
                        : BuiltInSteps.plan(step.operation(), planning));
        underway.remove(name);
        check(node, step.name());
        // A member that is inferred for one dimension must not show in another that looks the same.
        PlanNode computed = add(node, step.operation() instanceof Operation.Dimension ? name : step.mergeGroup());
        planning.amendments().forEach((amended, amendment) -> amendments.add(amended, amendment, computed));
        byName.put(name, computed);
        return computed;
    }

    /** A plan on record may use a kind whose jar has since been taken away. */
    private Blueprint planCustom(Operation.Custom custom, StepPlanning planning) {
        return customKinds.stream()
                .filter(kind -> kind.name().equals(custom.kind()))
                .findAny()
                .orElseThrow(() -> planning.place()
                        .error("the plan on record needs the kind of step " + quote(custom.kind())
                                + "; put its jar on the class path"))
                .plan(planning);
    }

    /** Returns the node, or an earlier one of its merge group that computes the same. */
    private PlanNode add(PlanNode node, String mergeGroup) {
        PlanNode twin = byIdentity.putIfAbsent(List.of(mergeGroup, identity.apply(node)), node);
        if (twin != null) {
            twin.alsoServes(node.name());
            return twin;
        }
        nodes.add(node);
        return node;
    }

    private void check(PlanNode node, PlacedText step) {
        if (node.shape().visible().size() > Limits.MAX_COLUMNS) {
            throw step.error(node.name() + " would have more than " + Limits.MAX_COLUMNS + " columns; select fewer");
        }
        for (Blueprint.Shared shared : node.blueprint().sharedStates()) {
            PlanNode first = firstSharers.computeIfAbsent(shared.name(), name -> node);
            if (!first.blueprint().sharedStates().contains(shared)) {
                throw step.error(node.name() + " would keep " + shared.form() + " in " + shared.name() + ", where "
                        + first.name() + " keeps other types; cast the columns to the same types first");
            }
        }
    }

    private void markWantedColumns(List<Plan.Table> tables) {
        tables.forEach(table -> table.from().want(table.spec().schema().names()));
        for (int i = nodes.size() - 1; i >= 0; i--) {
            PlanNode node = nodes.get(i);
            Set<Blueprint.InputColumn> needs = node.blueprint().needs(node.wanted());
            for (PlanNode.Edge edge : node.inputs()) {
                edge.from()
                        .want(needs.stream()
                                .filter(need -> need.port() == edge.port())
                                .map(Blueprint.InputColumn::name)
                                .toList());
            }
        }
    }
}
