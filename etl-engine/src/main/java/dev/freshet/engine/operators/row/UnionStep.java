package dev.freshet.engine.operators.row;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Plans a {@code union}. Columns are matched by name, and widened to a common type. */
public final class UnionStep {

    private UnionStep() {}

    public static Blueprint plan(PlanningContext step) {

        List<Input> inputs = step.inputs();
        if (inputs.size() < 2) {
            throw step.place().error("a union needs several inputs, as in \"from: [web_sales, shop_sales]\"");
        }
        Input first = inputs.get(0);
        for (Input other : inputs) {
            requireColumnsOf(first, other, step);
            requireColumnsOf(other, first, step);
        }
        Blueprint blueprint = Blueprint.over(first).suppressesAll();
        for (String name : first.schema().names()) {
            if (inputs.stream().allMatch(input -> input.schema().has(name))) {
                declare(commonField(name, inputs, step), inputs, blueprint);
            }
        }
        return blueprint
                .changing(inputs.stream().anyMatch(input -> input.shape().changing()))
                .unkeyed()
                // It reads a column for its own sake only where widening could reject a row.
                .ignoresHistory(blueprint.needs(Set.of()).isEmpty())
                .runs(context -> (port, rows, out) -> widen(rows, context.schema(), step.zone(), out));
    }

    private static void requireColumnsOf(Input model, Input other, PlanningContext step) {
        List<String> present = other.shape().visible();
        for (String name : model.shape().visible()) {
            if (!present.contains(name)) {
                throw step.place()
                        .error(model.name() + " has a column " + quote(name) + " that " + other.name()
                                + " lacks; match them up with select, rename or derive first");
            }
        }
    }

    private static Field commonField(String name, List<Input> inputs, PlanningContext step) {
        Field common = inputs.get(0).schema().field(name);
        for (Input input : inputs) {
            Field field = input.schema().field(name);
            Type type = Casts.commonType(common.type(), field.type())
                    .orElseThrow(() -> step.place()
                            .error(quote(name) + " is of type "
                                    + inputs.get(0).schema().field(name).type() + " in "
                                    + inputs.get(0).name()
                                    + " but " + field.type() + " in " + input.name()
                                    + "; cast one in a derive step first"));
            common = new Field(name, type, common.nullable() || field.nullable());
        }
        return common;
    }

    private static void declare(Field field, List<Input> inputs, Blueprint blueprint) {
        Set<Blueprint.InputColumn> needs = new HashSet<>();
        for (Input input : inputs) {
            needs.add(new Blueprint.InputColumn(input.port(), field.name()));
            if (!input.schema().field(field.name()).type().equals(field.type())) {
                // A value that the common type cannot hold rejects its row, even if nothing reads it.
                blueprint.reads(input, List.of(field.name()));
            }
        }
        boolean hidden = inputs.get(0).shape().hidden().contains(field.name());
        blueprint.puts(new Blueprint.OutputColumn(field, hidden, needs, false)).defines(field.name(), "");
    }

    private static void widen(RowPack rows, Schema schema, ZoneId zone, Output out) {
        RowFailures failures = new RowFailures();
        List<Column> columns = schema.fields().stream()
                .map(field -> Casts.convert(rows.column(field.name()), field.type(), zone, failures))
                .toList();
        out.emitUnlessFailed(rows, rows.withColumns(schema, columns), failures);
    }
}
