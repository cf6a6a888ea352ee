package dev.freshet.engine.plan;

import dev.freshet.engine.logical.Fingerprint;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.Shape;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A source or step of a plan. */
public final class PlanNode {
    /** An input, and the port under which the operator knows it. */
    public record Edge(int port, PlanNode from) {
        static PlanNode at(int port, List<Edge> edges) {
            return edges.stream().filter(edge -> edge.port == port).findAny().orElseThrow().from;
        }
    }

    static final String SOURCE = "source";

    private final String name;
    private final String kind;
    private final String description;
    private final String operationFingerprint;
    private List<Edge> inputs;
    private final Blueprint blueprint;
    private final Shape shape;
    private final List<String> aliases = new ArrayList<>();
    private final Set<String> wanted = new HashSet<>();
    private final Set<String> recalled = new HashSet<>();

    /** {@code operation} is all that decides the node's results, other than its kind and its inputs. */
    PlanNode(String name, String kind, String description, Object operation, List<Edge> inputs, Blueprint blueprint) {
        this.name = name;
        this.kind = kind;
        this.description = description;
        this.operationFingerprint = Fingerprint.of(kind, operation);
        this.inputs = List.copyOf(inputs);
        this.blueprint = blueprint;
        this.shape = blueprint.shape();
        // The key tells which row a reject is about.
        shape.key().ifPresent(wanted::addAll);
    }

    public String name() {
        return name;
    }

    /** The inputs, in the order in which they are taken within a log position. A source has none. */
    public List<Edge> inputs() {
        return inputs;
    }

    /** The inputs that the step looks up in. They come first. */
    public List<Edge> sideInputs() {
        return inputs.stream().takeWhile(edge -> edge.port() != 0).toList();
    }

    public List<Edge> mainInputs() {
        return inputs.subList(sideInputs().size(), inputs.size());
    }

    public PlanNode input(int port) {
        return Edge.at(port, inputs);
    }

    public boolean isSource() {
        return inputs.isEmpty();
    }

    public Blueprint blueprint() {
        return blueprint;
    }

    public Shape shape() {
        return shape;
    }

    /** The output columns that anything reads. The others flow as NULLs, which take no memory. */
    public Set<String> wanted() {
        return Collections.unmodifiableSet(wanted);
    }

    /** The columns of a source that steps {@linkplain dev.freshet.engine.step.PlanningContext#recall recall}. */
    public Set<String> recalled() {
        return Collections.unmodifiableSet(recalled);
    }

    /** Follows a column that is carried unchanged back to its source, and notes it there. */
    Optional<Moment.SourceColumn> recall(String column) {
        if (isSource()) {
            if (shape.hidden().contains(column)) {
                return Optional.empty();
            }
            recalled.add(column);
            return Optional.of(new Moment.SourceColumn(name, column));
        }
        return blueprint.columns().stream()
                .filter(output -> output.carried() && output.field().name().equals(column))
                .flatMap(output -> output.needs().stream())
                .findAny()
                .flatMap(need -> Edge.at(need.port(), inputs).recall(need.name()));
    }

    void replaceInput(PlanNode old, PlanNode replacement) {
        inputs = inputs.stream()
                .map(edge -> edge.from() == old ? new Edge(edge.port(), replacement) : edge)
                .toList();
    }

    public String kind() {
        return kind;
    }

    /** For people to read. It is ambiguous, so nodes are compared only by their fingerprints. */
    public String description() {
        return description;
    }

    /** The steps that are identical to this one, and so are not computed again. */
    public List<String> aliases() {
        return Collections.unmodifiableList(aliases);
    }

    void alsoServes(String step) {
        aliases.add(step);
    }

    void want(Collection<String> columns) {
        wanted.addAll(columns);
    }

    /** The same for two nodes that do the same to whatever they read. */
    public String operationFingerprint() {
        return operationFingerprint;
    }

    /** The same for two nodes that do the same to the same inputs. */
    public String fingerprint() {
        return Fingerprint.of(
                operationFingerprint,
                inputs.stream()
                        .map(edge -> List.of(edge.port(), edge.from().name))
                        .toList());
    }

    @Override
    public String toString() {
        return name;
    }
}
