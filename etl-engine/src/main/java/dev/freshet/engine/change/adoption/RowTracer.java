package dev.freshet.engine.change.adoption;

import dev.freshet.engine.change.safety.StepProvenance;
import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.flow.driver.StoredStep;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Keeping;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Follows the rows of adopted tables back through a plan, for as far as steps pass their columns on. */
final class RowTracer {
    private final Plan plan;
    private final ZoneId zone;
    private final Map<PlanNode, List<RowTrace>> traces = new HashMap<>();

    /** {@code tables} are those that are adopted, with their rows. */
    RowTracer(Plan plan, Map<Plan.Table, Adopting.Rows> tables, Supplier<State> scratch) {
        this.plan = plan;
        this.zone = plan.pipeline().zone();
        follow(tables, (node, trace) -> trace);
        // The first pass has found the dimensions, which in the second tell what their facts leave out.
        Map<PlanNode, RowTrace> sides = new HashMap<>();
        plan.nodes().forEach(node -> whole(node).ifPresent(trace -> sides.put(node, trace)));
        follow(
                tables,
                (node, trace) -> adopter(node)
                        .filter(lookup -> !lookup.matched().isEmpty())
                        .flatMap(lookup -> Optional.ofNullable(
                                        sides.get(node.inputs().get(0).from()))
                                .map(side -> LookupColumnFiller.complete(node, lookup, trace, side, scratch, zone)))
                        .orElse(trace));
    }

    List<RowTrace> of(PlanNode node) {
        return traces.getOrDefault(node, List.of());
    }

    /** The trace with the most columns, among those that have all the node's rows. */
    Optional<RowTrace> whole(PlanNode node) {
        return of(node).stream()
                .filter(RowTrace::whole)
                .max(Comparator.comparingInt(
                        trace -> -trace.lacking(node.wanted()).size()));
    }

    /** The node's operator over no state, if it can adopt rows. */
    Optional<Adopting> adopter(PlanNode node) {
        return new StoredStep(node, new HeapStateStore(), zone).newOperator() instanceof Adopting adopting
                ? Optional.of(adopting)
                : Optional.empty();
    }

    /** Rows under other columns. {@code names} maps those to the rows' own, and any other is NULL. */
    static RowPack renamed(RowPack rows, Map<String, String> names, Schema to, ZoneId zone) {
        return rows.withColumns(
                to,
                to.fields().stream()
                        .map(field -> names.containsKey(field.name())
                                ? Casts.convert(
                                        rows.column(names.get(field.name())), field.type(), zone, new RowFailures())
                                : Column.nulls(field.type(), rows.size()))
                        .toList());
    }

    private void follow(Map<Plan.Table, Adopting.Rows> tables, BiFunction<PlanNode, RowTrace, RowTrace> completion) {
        traces.clear();
        tables.forEach((table, rows) -> add(
                table.from(),
                new RowTrace(
                        table.spec().name(),
                        rows.map(
                                pack -> Casts.conform(pack, table.from().shape().schema(), zone)),
                        Set.copyOf(table.spec().schema().names()),
                        Set.of(),
                        true,
                        false)));
        for (int i = plan.nodes().size() - 1; i >= 0; i--) {
            PlanNode node = plan.nodes().get(i);
            if (node.isSource()) {
                continue;
            }
            traces.put(
                    node,
                    of(node).stream()
                            .map(trace -> completion.apply(node, trace))
                            .toList());
            // Only all of a dimension tells which versions are current.
            for (RowTrace trace : isDimension(node) ? whole(node).stream().toList() : of(node)) {
                node.mainInputs().forEach(edge -> add(edge.from(), climb(node, edge, trace)));
            }
        }
    }

    private RowTrace climb(PlanNode node, PlanNode.Edge edge, RowTrace trace) {
        Blueprint blueprint = node.blueprint();
        Schema input = edge.from().shape().schema();
        Map<String, String> names = new HashMap<>();
        Set<String> guessed = new HashSet<>();
        for (Blueprint.OutputColumn column : blueprint.columns()) {
            String name = column.field().name();
            List<String> needs = column.needs().stream()
                    .filter(need -> need.port() == edge.port())
                    .map(Blueprint.InputColumn::name)
                    .toList();
            if (!trace.held().contains(name) || needs.size() != 1) {
                continue;
            }
            String need = needs.get(0);
            boolean unchanged = column.carried() || blueprint.definition(name).equals(Optional.of(""));
            boolean mayFit = blueprint.memory().isEmpty()
                    && Casts.commonType(column.field().type(), input.field(need).type())
                            .isPresent();
            if (unchanged && trace.knows(name)) {
                names.put(need, name);
                guessed.remove(need);
            } else if ((unchanged || mayFit) && names.putIfAbsent(need, name) == null) {
                guessed.add(need);
            }
        }
        Optional<Adopting> adopter = adopter(node);
        boolean rowByRow = blueprint.memory().isEmpty()
                ? StepProvenance.passesRows(node)
                : blueprint.keeping() != Keeping.OPAQUE
                        && !(blueprint.keeping() == Keeping.DERIVED && adopter.isPresent());
        return new RowTrace(
                trace.table(),
                trace.rows()
                        .map(rows ->
                                renamed(adopter.map(step -> step.asInput(rows)).orElse(rows), names, input, zone)),
                names.keySet(),
                guessed,
                trace.whole() && rowByRow,
                trace.dated() || isDimension(node));
    }

    private void add(PlanNode node, RowTrace trace) {
        // Where paths part and meet again, a table would otherwise come once for each.
        List<RowTrace> known = traces.computeIfAbsent(node, unknown -> new ArrayList<>());
        if (known.stream()
                .noneMatch(other -> other.table().equals(trace.table())
                        && other.held().equals(trace.held())
                        && other.whole() == trace.whole())) {
            known.add(trace);
        }
    }

    private static boolean isDimension(PlanNode node) {
        return node.blueprint().keeping() == Keeping.HISTORY;
    }
}
