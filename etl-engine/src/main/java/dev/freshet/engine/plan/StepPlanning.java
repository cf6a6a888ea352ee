package dev.freshet.engine.plan;

import dev.freshet.engine.expr.ExpressionCompiler;
import dev.freshet.engine.logical.LogicalPlan;
import dev.freshet.engine.logical.LogicalStep;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.StepContext;
import dev.freshet.pipeline.Place;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.Setting;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One step while it is planned. It hands out the inputs, notes which they were, and makes the node. */
final class StepPlanning implements StepContext {
    private final LogicalStep step;
    private final ZoneId zone;
    private final ExpressionCompiler compiler;
    private final Function<PlacedText, PlanNode> resolver;
    private final List<PlanNode.Edge> mains = new ArrayList<>();
    private final List<PlanNode.Edge> sides = new ArrayList<>();
    private final List<Input> inputs = new ArrayList<>();
    private final Map<PlanNode, Blueprint> amendments = new LinkedHashMap<>();

    StepPlanning(LogicalStep step, LogicalPlan plan, Function<PlacedText, PlanNode> resolver) {
        this.step = step;

        this.zone = plan.zone();
        this.compiler = new ExpressionCompiler(zone, plan.quotients());
        this.resolver = resolver;
        for (PlacedText from : step.inputs()) {
            inputs.add(connect(from, mains));
        }
    }

    @Override
    public String name() {
        return step.name().text();
    }

    @Override
    public Setting settings() {
        return ((Operation.Custom) step.operation()).settings();
    }

    @Override
    public Place place() {
        return step.place();
    }

    @Override
    public Optional<Setting> algorithm() {
        return step.algorithm().map(Setting::of);
    }

    @Override
    public ZoneId zone() {
        return zone;
    }

    @Override
    public Input input() {
        if (inputs.size() > 1) {
            throw step.inputsPlace()
                    .error("this kind of step reads one input; combine several with \"union: all\" first");
        }
        return inputs.get(0);
    }

    @Override
    public List<Input> inputs() {
        return List.copyOf(inputs);
    }

    @Override
    public Input side(PlacedText name) {
        return connect(name, sides);
    }

    @Override
    public Blueprint blueprintOf(Input input) {
        return nodeOf(input).blueprint();
    }

    @Override
    public Optional<Moment.SourceColumn> recall(Input input, String timeColumn) {
        return nodeOf(input).recall(timeColumn);
    }

    @Override
    public void amend(Input input, Function<Input, Blueprint> amendment) {
        amendments.put(nodeOf(input), amendment.apply(new Input(0, input.name(), input.shape(), zone, compiler)));
    }

    /** The steps that this one amends, and what is to follow each. */
    Map<PlanNode, Blueprint> amendments() {
        return amendments;
    }

    /** A user's own step that describes itself is identified by that description, in place of its settings. */
    PlanNode node(Blueprint blueprint) {
        Operation resolved = blueprint.resolved().orElse(step.operation());
        String description = blueprint.description().orElseGet(() -> StepDescription.of(step, resolved));
        List<Object> operation =
                List.of(blueprint.description().isPresent() ? description : resolved, compiler.qualified(""));
        return new PlanNode(
                name(), step.operation().kind(), compiler.qualified(description), operation, edges(), blueprint);
    }

    private List<PlanNode.Edge> edges() {
        return Stream.concat(sides.stream(), mains.stream()).toList();
    }

    private PlanNode nodeOf(Input input) {
        return PlanNode.Edge.at(input.port(), edges());
    }

    private Input connect(PlacedText name, List<PlanNode.Edge> edges) {
        PlanNode.Edge edge = new PlanNode.Edge(mains.size() + sides.size(), resolver.apply(name));
        edges.add(edge);
        return new Input(edge.port(), name.text(), edge.from().shape(), zone, compiler);
    }
}
