package dev.freshet.engine.operators.row;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans an {@code unpivot}, which turns each listed column of a row into a row of its own. */
public final class UnpivotStep {

    private UnpivotStep() {}

    public static Blueprint plan(Operation.Unpivot unpivot, PlanningContext step) {
        Input input = step.input();
        List<String> columns = input.columns(unpivot.columns());
        int longestName = columns.stream().mapToInt(String::length).max().orElseThrow();
        Field label = new Field(input.newColumn(unpivot.name()), Type.varchar(longestName), false);
        Field value =
                new Field(input.newColumn(unpivot.value()), commonType(unpivot.columns(), input), unpivot.keepsNulls());
        if (value.name().equals(label.name())) {
            throw unpivot.value().error("two columns would be named " + quote(value.name()) + "; choose another name");
        }
        Blueprint blueprint = Blueprint.over(input)
                .suppresses(columns)
                .creates(label, List.of())
                .creates(value, columns)
                .reads(columns);
        blueprint
                .shape()
                .key()
                .ifPresent(key -> blueprint.keyedBy(
                        Stream.concat(key.stream(), Stream.of(label.name())).toList()));
        return blueprint
                .paced(unpivot.keepsNulls() ? Pacing.BY_INPUT : Pacing.IRREGULAR)
                .runs(context -> new Unfolding(columns, label, value, input.zone(), context));
    }

    private static Type commonType(List<PlacedText> columns, Input input) {
        Field first = input.column(columns.get(0));
        Type common = first.type();
        for (PlacedText item : columns) {
            Field field = input.column(item);
            common = Casts.commonType(common, field.type())
                    .orElseThrow(() -> item.error(quote(field.name()) + " is of type " + field.type() + " but "
                            + quote(first.name()) + " of type " + first.type() + "; cast one in a derive step first"));
        }
        return common;
    }

    private static final class Unfolding implements Operator {
        private final List<String> unfolded;
        private final Column labels;
        private final Field value;
        private final ZoneId zone;
        private final Schema schema;
        private final List<String> carried;
        private final int rowsPerCall;
        private @Nullable RowPack pending;
        private int nextRow;

        Unfolding(List<String> unfolded, Field label, Field value, ZoneId zone, OperatorContext context) {
            ColumnBuilder names = new ColumnBuilder(label.type(), unfolded.size());
            unfolded.forEach(names::appendString);
            this.unfolded = unfolded;
            this.labels = names.build();
            this.value = value;
            this.zone = zone;
            this.schema = context.schema();
            this.carried = schema.names().subList(0, schema.indexOf(label.name()));
            this.rowsPerCall = Math.max(1, context.packSize() / unfolded.size());
        }

        @Override
        public void accept(int port, RowPack rows, Output out) {
            pending = rows;
            nextRow = 0;
            resume(out);
        }

        @Override
        public boolean hasMore() {
            return pending != null;
        }

        @Override
        public void resume(Output out) {
            RowPack rows = Objects.requireNonNull(pending);
            int end = Math.min(rows.size(), nextRow + rowsPerCall);
            unfold(rows.slice(nextRow, end), out);
            nextRow = end;
            pending = end == rows.size() ? null : rows;
        }

        private void unfold(RowPack rows, Output out) {
            RowFailures failures = new RowFailures();
            Column[] cells = unfolded.stream()
                    .map(name -> Casts.convert(rows.column(name), value.type(), zone, failures))
                    .toArray(Column[]::new);
            out.rejectFailed(rows, failures);
            int[] rowOf = new int[rows.size() * cells.length];
            int[] labelOf = new int[rowOf.length];
            ColumnBuilder values = new ColumnBuilder(value.type(), rowOf.length);
            for (int row = 0; row < rows.size(); row++) {
                for (int cell = 0; cell < cells.length && !failures.has(row); cell++) {
                    if (value.nullable() || !cells[cell].isNull(row)) {
                        rowOf[values.size()] = row;
                        labelOf[values.size()] = cell;
                        values.put(cells[cell], row);
                    }
                }
            }
            RowPack repeated = rows.select(Arrays.copyOf(rowOf, values.size()));
            List<Column> columns =
                    new ArrayList<>(carried.stream().map(repeated::column).toList());
            columns.add(labels.select(Arrays.copyOf(labelOf, values.size())));
            columns.add(values.build());
            out.emit(repeated.withColumns(schema, columns));
        }
    }
}
