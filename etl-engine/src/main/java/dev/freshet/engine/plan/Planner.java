package dev.freshet.engine.plan;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.engine.operators.Sources;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Pipeline;
import dev.freshet.pipeline.Setting;
import dev.freshet.pipeline.SourceSettings;
import dev.freshet.pipeline.StepSettings;
import dev.freshet.pipeline.TableSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.type.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** Plans each step after those it reads, computes identical steps once, and then works out which columns are read. */
final class Planner {
    /** Planning recurses along the steps that a step reads. */
    private static final int LONGEST_CHAIN = 200;

    private final Pipeline pipeline;
    private final Map<String, StepKind> kinds = new TreeMap<>();
    private final Map<String, StepSettings> steps = new LinkedHashMap<>();
    private final Map<String, Node> byName = new HashMap<>();
    private final Map<String, Node> bySignature = new HashMap<>();
    private final Map<String, Node> firstSharers = new HashMap<>();
    private final List<Node> nodes = new ArrayList<>();
    private final List<String> underway = new ArrayList<>();
    private final Amendments amendments = new Amendments();

    Planner(Pipeline pipeline, List<StepKind> stepKinds) {
        this.pipeline = pipeline;
        for (StepKind kind : stepKinds) {
            if (kinds.put(kind.name(), kind) != null) {
                throw new FreshetException(
                        Fault.USAGE,
                        "two kinds of step are named " + quote(kind.name()) + "; rename "
                                + kind.getClass().getName() + "'s");
            }
        }
    }

    Plan plan() {
        for (SourceSettings source : pipeline.sources()) {
            Blueprint blueprint = Sources.blueprint(source.spec(), pipeline.zone());
            Node node = new Node(
                    source.spec().name(), Node.SOURCE, blueprint.description().orElse(""), List.of(), blueprint);
            source.spec().orderBy().ifPresent(column -> node.want(List.of(column)));
            byName.put(node.name(), node);
            nodes.add(node);
        }
        for (StepSettings step : pipeline.steps()) {
            if (byName.containsKey(step.name())) {
                throw step.place()
                        .error("a source is already named " + quote(step.name()) + "; give the step another name");
            }
            steps.put(step.name(), step);
        }
        pipeline.steps().forEach(this::planned);
        amendments.weaveInto(nodes);
        byName.replaceAll((name, node) -> amendments.amended(node));
        List<Plan.Table> tables = new ArrayList<>();
        for (TableSettings table : pipeline.tables()) {
            tables.add(TablePlanner.plan(table, resolve(table.from()), pipeline.zone(), this::add));
        }
        List<Plan.Alert> alerts = pipeline.alerts().stream()
                .map(alert -> new Plan.Alert(alert, resolve(alert.from())))
                .toList();
        alerts.forEach(alert -> alert.from().want(alert.from().shape().visible()));
        markWantedColumns(tables);
        return new Plan(pipeline, List.copyOf(nodes), List.copyOf(tables), alerts);
    }

    /** The node that a reference such as {@code sales} or {@code routed.large} stands for. */
    private Node resolve(Setting reference) {
        String name = reference.text();
        int dot = name.indexOf('.');
        if (dot >= 0) {
            return branch(name.substring(0, dot), name.substring(dot + 1), reference);
        }
        Node node = resolve(name, reference);
        Set<String> branches = node.blueprint().branches().keySet();
        if (!branches.isEmpty()) {
            throw reference.error(
                    name + " has branches; read one of " + name + "." + String.join(", " + name + ".", branches));
        }
        return node;
    }

    private Node branch(String step, String branch, Setting reference) {
        Node trunk = resolve(step, reference);
        Map<String, Function<Input, Blueprint>> branches = trunk.blueprint().branches();
        Function<Input, Blueprint> planning = branches.get(branch);
        if (planning == null) {
            throw reference.error("no branch " + quote(branch) + " in " + step + suggestion(branch, branches.keySet()));
        }
        return byName.computeIfAbsent(reference.text(), name -> {
            Blueprint blueprint = planning.apply(new Input(0, step, trunk.shape(), pipeline.zone()));
            return add(new Node(name, "branch", branch, List.of(new Node.Edge(0, trunk)), blueprint));
        });
    }

    private Node resolve(String name, Setting reference) {
        if (underway.contains(name)) {
            List<String> cycle = underway.subList(underway.indexOf(name), underway.size());
            throw reference.error("these steps form a cycle: " + String.join(" reads ", cycle) + " reads " + name);
        }
        Node known = byName.get(name);
        StepSettings step = steps.get(name);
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

    private Node planned(StepSettings step) {
        Node known = byName.get(step.name());
        if (known != null) {
            return known;
        }
        Setting.Entry operation = operation(step);
        underway.add(step.name());
        StepPlanning planning = new StepPlanning(step, operation.value(), pipeline, this::resolve);
        StepKind kind = kind(operation.key());
        kind.form().check(operation.value());
        Blueprint blueprint = kind.plan(planning);
        List<Node.Edge> inputs = planning.edges();
        underway.remove(step.name());
        Node node = new Node(step.name(), operation.name(), planning.description(blueprint), inputs, blueprint);
        check(node, step);
        Node computed = add(node);
        planning.amendments().forEach((amended, amendment) -> amendments.add(amended, amendment, computed));
        byName.put(step.name(), computed);
        return computed;
    }

    /** Returns the node, or an earlier one that computes the same. */
    private Node add(Node node) {
        Node twin = bySignature.putIfAbsent(node.signature(), node);
        if (twin != null) {
            twin.alsoServes(node.name());
            return twin;
        }
        nodes.add(node);
        return node;
    }

    private Setting.Entry operation(StepSettings step) {
        List<Setting.Entry> operations = step.operations();
        operations.forEach(operation -> kind(operation.key()));
        if (operations.isEmpty()) {
            throw step.place()
                    .error("step " + quote(step.name()) + " does nothing; add one of "
                            + String.join(", ", kinds.keySet()));
        } else if (operations.size() > 1) {
            throw operations
                    .get(1)
                    .key()
                    .error("a step does one thing; move " + operations.get(1).name() + " to a step of its own");
        }
        return operations.get(0);
    }

    private StepKind kind(Setting key) {
        StepKind kind = kinds.get(key.text());
        if (kind == null) {
            throw key.error("unknown key " + quote(key.text()) + suggestion(key.text(), kinds.keySet()));
        }
        return kind;
    }

    private void check(Node node, StepSettings step) {
        if (node.shape().visible().size() > Limits.MAX_COLUMNS) {
            throw step.place()
                    .error(step.name() + " would have more than " + Limits.MAX_COLUMNS + " columns; select fewer");
        }
        for (Blueprint.Shared shared : node.blueprint().sharedStates()) {
            Node first = firstSharers.computeIfAbsent(shared.name(), name -> node);
            if (!first.blueprint().sharedStates().contains(shared)) {
                throw step.place()
                        .error(step.name() + " would keep " + shared.form() + " in " + shared.name() + ", where "
                                + first.name() + " keeps other types; cast the columns to the same types first");
            }
        }
    }

    private void markWantedColumns(List<Plan.Table> tables) {
        tables.forEach(table -> table.from().want(table.spec().schema().names()));
        for (int i = nodes.size() - 1; i >= 0; i--) {
            Node node = nodes.get(i);
            Set<Blueprint.InputColumn> needs = node.blueprint().needs(node.wanted());
            for (Node.Edge edge : node.inputs()) {
                edge.from()
                        .want(needs.stream()
                                .filter(need -> need.port() == edge.port())
                                .map(Blueprint.InputColumn::name)
                                .toList());
            }
        }
    }
}
