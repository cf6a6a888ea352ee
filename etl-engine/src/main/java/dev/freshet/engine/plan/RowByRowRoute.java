package dev.freshet.engine.plan;

import dev.freshet.engine.step.Blueprint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The steps that a source's rows pass one after another, before any table, alert or second step sees them. A row that
 * one of them rejects has reached nothing, so a mended row can take its place.
 */
public final class RowByRowRoute {
    /** Each makes at most one row of a row, whatever other rows of the same source it has seen. */
    private static final Set<String> ROW_BY_ROW =
            Set.of("check", "derive", "filter", "foreign_key", "lookup", "rename", "select", "surrogate_key");

    private RowByRowRoute() {}

    /**
     * By step, the names that the source's columns have in its input, in the source's order. The route ends where one of
     * them is dropped or replaced.
     */
    public static Map<String, List<String>> of(Plan plan, String source) {
        Map<String, List<String>> steps = new HashMap<>();
        PlanNode node = plan.nodes().stream()
                .filter(found -> found.isSource() && found.name().equals(source))
                .findAny()
                .orElseThrow();
        List<String> columns = node.shape().visible();
        int width = columns.size();
        for (Optional<PlanNode> next = soleReader(plan, node);
                next.isPresent() && columns.size() == width;
                next = soleReader(plan, next.get())) {
            steps.put(next.get().name(), columns);
            columns = carried(next.get(), columns);
        }
        return steps;
    }

    private static Optional<PlanNode> soleReader(Plan plan, PlanNode node) {
        List<PlanNode> readers = plan.nodes().stream()
                .flatMap(reader -> reader.inputs().stream()
                        .filter(edge -> edge.from() == node)
                        .map(edge -> reader))
                .toList();
        boolean isSeen = plan.tables().stream().anyMatch(table -> table.from() == node)
                || plan.alerts().stream().anyMatch(alert -> alert.from() == node);
        return readers.stream()
                .filter(reader ->
                        !isSeen && readers.size() == 1 && ROW_BY_ROW.contains(reader.kind()) && reader.input(0) == node)
                .findAny();
    }

    private static List<String> carried(PlanNode step, List<String> inputNames) {
        List<String> names = new ArrayList<>();
        for (String name : inputNames) {
            step.blueprint().columns().stream()
                    .filter(column -> column.carried() && column.needs().contains(new Blueprint.InputColumn(0, name)))
                    .findFirst()
                    .ifPresent(column -> names.add(column.field().name()));
        }
        return names;
    }
}
