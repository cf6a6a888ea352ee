package dev.freshet.engine.plan;

import dev.freshet.engine.expr.ExpressionCompiler;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.StepContext;
import dev.freshet.pipeline.Pipeline;
import dev.freshet.pipeline.Setting;
import dev.freshet.pipeline.StepSettings;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One step while its kind plans it: hands out its inputs, and notes which they were. */
final class StepPlanning implements StepContext {
    private final StepSettings step;
    private final Setting settings;
    private final ZoneId zone;
    private final ExpressionCompiler compiler;
    private final Function<Setting, Node> resolver;
    private final List<Node.Edge> mains = new ArrayList<>();
    private final List<Node.Edge> sides = new ArrayList<>();
    private final List<Input> inputs = new ArrayList<>();
    private final Map<Node, Blueprint> amendments = new LinkedHashMap<>();

    StepPlanning(StepSettings step, Setting settings, Pipeline pipeline, Function<Setting, Node> resolver) {
        this.step = step;
        this.settings = settings;
        this.zone = pipeline.zone();
        this.compiler = new ExpressionCompiler(zone, pipeline.quotients());
        this.resolver = resolver;
        for (Setting from : step.from().items()) {
            inputs.add(connect(from, mains));
        }
        if (inputs.isEmpty()) {
            throw step.from().error("name the source or step that " + step.name() + " reads");
        }
    }

    @Override
    public String name() {
        return step.name();
    }

    @Override
    public Setting settings() {
        return settings;
    }

    @Override
    public ZoneId zone() {
        return zone;
    }

    @Override
    public Input input() {
        if (inputs.size() > 1) {
            throw step.from().error("this kind of step reads one input; combine several with \"union: all\" first");
        }
        return inputs.get(0);
    }

    @Override
    public List<Input> inputs() {
        return List.copyOf(inputs);
    }

    @Override
    public Input side(Setting name) {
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
    Map<Node, Blueprint> amendments() {
        return amendments;
    }

    /** All that the step's settings mean, once it is planned. */
    String description(Blueprint blueprint) {
        return compiler.qualified(blueprint.description().orElseGet(settings::toString));
    }

    List<Node.Edge> edges() {
        return Stream.concat(sides.stream(), mains.stream()).toList();
    }

    private Node nodeOf(Input input) {
        return Node.Edge.at(input.port(), edges());
    }

    private Input connect(Setting name, List<Node.Edge> edges) {
        Node.Edge edge = new Node.Edge(mains.size() + sides.size(), resolver.apply(name));
        edges.add(edge);
        return new Input(edge.port(), name.text(), edge.from().shape(), zone, compiler);
    }
}
