package dev.freshet.flink.stage;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.operators.source.KeptColumns;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.Shape;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A plan cut into stages: the reader, a stage for each step that needs its rows by key, and the committer. */
public final class StageGraph {
    private final Plan plan;
    private final List<PlanStage> stages = new ArrayList<>();
    private final Map<PlanNode, PlanStage> homes = new HashMap<>();
    private final List<ShuffleRoute> routes = new ArrayList<>();
    private final List<Moment.SourceColumn> recalled = new ArrayList<>();

    /** The stages and their shards depend on the plan and on {@code shards} alone, so state outlasts a rescale. */
    public StageGraph(Plan plan, int shards, int parallelism) {
        this.plan = plan;
        stages.add(new PlanStage(0, "read", List.of(), 1, 1));
        for (PlanNode node : plan.nodes()) {
            node.recalled().stream().sorted().forEach(name -> recalled.add(new Moment.SourceColumn(node.name(), name)));
            if (node.isSource() && node.blueprint().memory().isEmpty()) {
                homes.put(node, reader());
            }
        }
        for (StagePlacement.Group group : StagePlacement.of(plan)) {
            PlanStage stage = new PlanStage(
                    stages.size(),
                    group.nodes().get(0).name(),
                    List.copyOf(group.nodes()),
                    group.splits() ? shards : 1,
                    group.splits() ? parallelism : 1);
            stages.add(stage);
            stage.nodes().forEach(node -> homes.put(node, stage));
            stage.nodes().forEach(node -> routeInputs(node, stage));
        }
        routeResults(new PlanStage(stages.size(), "commit", List.of(), 1, 1));
    }

    public Plan plan() {
        return plan;
    }

    /** The reader first, and the committer last. */
    public List<PlanStage> stages() {
        return Collections.unmodifiableList(stages);
    }

    public PlanStage reader() {
        return stages.get(0);
    }

    public PlanStage committer() {
        return stages.get(stages.size() - 1);
    }

    public List<ShuffleRoute> routesTo(PlanStage stage) {
        return routes.stream().filter(route -> route.to().equals(stage)).toList();
    }

    List<ShuffleRoute> routesFrom(PlanStage stage) {
        return routes.stream().filter(route -> route.from().equals(stage)).toList();
    }

    ShuffleRoute route(int number) {
        if (number >= routes.size()) {
            throw new DamagedBytesException("a parcel names route " + number + " of " + routes.size());
        }
        return routes.get(number);
    }

    /** The source columns whose values go along with every row that a change leads to. */
    List<Moment.SourceColumn> recalled() {
        return recalled;
    }

    /** A keyed source is its own input: the reader admits its rows, and a stage remembers them. */
    static List<PlanNode.Edge> inputs(PlanNode node) {
        return node.isSource() ? List.of(new PlanNode.Edge(0, node)) : node.inputs();
    }

    private void routeInputs(PlanNode node, PlanStage stage) {
        for (PlanNode.Edge input : inputs(node)) {
            PlanStage from = node.isSource() ? reader() : homeOf(input.from());
            if (!from.equals(stage)) {
                Schema carried = carried(node, input);
                ShuffleRoute.Cargo cargo = new ShuffleRoute.Cargo(
                        input.from(), node.name(), input.port(), carried, key(node, input, carried));
                routes.add(new ShuffleRoute(routes.size(), from, stage, cargo));
            }
        }
    }

    private void routeResults(PlanStage committer) {
        for (Plan.Table table : plan.tables()) {
            ShuffleRoute.Cargo cargo = new ShuffleRoute.Cargo(
                    table.from(), table.spec().name(), 0, table.spec().schema(), null);
            routes.add(new ShuffleRoute(routes.size(), homeOf(table.from()), committer, cargo));
        }
        stages.forEach(stage -> routes.add(new ShuffleRoute(routes.size(), stage, committer, null)));
        stages.add(committer);
    }

    private PlanStage homeOf(PlanNode node) {
        return requireNonNull(homes.get(node));
    }

    private static Schema carried(PlanNode node, PlanNode.Edge input) {
        Shape shape = input.from().shape();
        Set<String> read =
                new HashSet<>(node.isSource() ? node.wanted() : shape.key().orElse(List.of()));
        node.blueprint().needs(node.wanted()).stream()
                .filter(need -> need.port() == input.port())
                .forEach(need -> read.add(need.name()));
        Schema carried = shape.schema()
                .select(shape.schema().names().stream().filter(read::contains).toList());
        return node.isSource() ? KeptColumns.addTo(carried) : carried;
    }

    /** Even a step with no state must see a row go where it saw it come, or it could not withdraw a reject. */
    private static @Nullable Function<RowPack, Column[]> key(PlanNode node, PlanNode.Edge input, Schema carried) {
        Shape shape = input.from().shape();
        if (node.blueprint().memory().isPresent() || !shape.changing()) {
            return node.blueprint().partitioner(input.port()).orElse(null);
        }
        List<String> identity =
                shape.key().orElse(shape.visible().stream().filter(carried::has).toList());
        int[] columns = shape.schema().indexesOf(identity);
        return rows -> rows.columns(columns);
    }
}
