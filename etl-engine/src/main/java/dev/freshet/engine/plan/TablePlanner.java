package dev.freshet.engine.plan;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.operators.dimension.OpenEnd;
import dev.freshet.engine.operators.keyed.LatestByKey;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Shape;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.sections.TableSettings;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.TableSpec.Writes;
import dev.freshet.records.type.Schema;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Works out a table's columns, its key and how it is written. */
final class TablePlanner {
    private TablePlanner() {}

    /** {@code addNode} puts a node into the plan, for a table that needs one before it. */
    static Plan.Table plan(TableSettings table, PlanNode rows, ZoneId zone, UnaryOperator<PlanNode> addNode) {
        PlanNode from = table.openEnd()
                .map(end -> addNode.apply(withOpenEnd(table, rows, end, zone)))
                .orElse(rows);
        Shape shape = from.shape();
        Schema schema = shape.schema().select(shape.visible());
        requireNamesDifferBeyondCase(table, schema);
        Optional<List<String>> inferred = shape.key().filter(shape.visible()::containsAll);
        if (table.key().isEmpty()) {
            if (inferred.isEmpty() && shape.changing()) {
                throw table.from()
                        .error("rows of " + table.from().text() + " can change, but no key tells them apart; "
                                + "keep the key's columns, or give table " + table.name() + " a key");
            }
            return new Plan.Table(
                    spec(
                            table,
                            schema,
                            inferred.orElse(List.of()),
                            inferred.isPresent() ? Writes.CHANGES : Writes.APPENDS),
                    from);
        }
        Input input = new Input(0, table.from().text(), shape, zone);
        List<String> key = declaredKey(table.key(), input);
        if (inferred.filter(key::containsAll).isPresent()) {
            return new Plan.Table(spec(table, schema, key, Writes.CHANGES), from);
        } else if (!shape.changing()) {
            return new Plan.Table(spec(table, schema, key, Writes.UPSERTS), from);
        }
        Blueprint latest = LatestByKey.blueprint(input, key);
        PlanNode keyed = new PlanNode(
                table.name() + ".key",
                "latest row by",
                key.toString(),
                key,
                List.of(new PlanNode.Edge(0, from)),
                latest);
        return new Plan.Table(spec(table, schema, key, Writes.CHANGES), addNode.apply(keyed));
    }

    private static PlanNode withOpenEnd(TableSettings table, PlanNode from, PlacedText end, ZoneId zone) {
        Blueprint marking = OpenEnd.blueprint(
                new Input(0, table.from().text(), from.shape(), zone),
                (name, earlier) -> holds(from, name, earlier),
                end);
        return new PlanNode(
                table.name() + ".open_end", "open end", end.text(), end, List.of(new PlanNode.Edge(0, from)), marking);
    }

    private static boolean holds(PlanNode node, String name, String earlier) {
        return name.equals(earlier)
                || (!node.isSource()
                        && node.blueprint().columns().stream()
                                .filter(column -> column.carried()
                                        && column.field().name().equals(name))
                                .flatMap(column -> column.needs().stream())
                                .anyMatch(need -> holds(node.input(need.port()), need.name(), earlier)));
    }

    private static List<String> declaredKey(List<PlacedText> listed, Input input) {
        List<String> key = input.columns(listed);
        for (PlacedText name : listed) {
            if (!input.shape().visible().contains(name.text())) {
                throw name.error("a key column must be a column of the table; select it first");
            }
        }
        return key;
    }

    private static void requireNamesDifferBeyondCase(TableSettings table, Schema schema) {
        Map<String, String> seen = new HashMap<>();
        for (String name : schema.names()) {
            String earlier = seen.put(name.toLowerCase(Locale.ROOT), name);
            if (earlier != null) {
                throw table.from()
                        .error("a database takes " + quote(earlier) + " and " + quote(name)
                                + " for one column; rename one");
            }
        }
    }

    private static TableSpec spec(TableSettings table, Schema schema, List<String> key, Writes writes) {
        return new TableSpec(
                table.name(), schema, key, writes, table.group(), table.existing(), table.onRefusal(), table.open());
    }
}
