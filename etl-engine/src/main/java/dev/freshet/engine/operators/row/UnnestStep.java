package dev.freshet.engine.operators.row;

import static dev.freshet.engine.json.StoredJson.ABSENT;
import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.expr.Expression;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.json.StoredJson;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.PlanningContext;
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
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans an {@code unnest}. It keeps no state: a retraction repeats its row, array included, and so takes back the very
 * rows that were put out.
 */
public final class UnnestStep {
    private UnnestStep() {}

    public static Blueprint plan(Operation.Unnest unnest, PlanningContext step) {
        Input input = step.input();
        Expression array = input.expression(unnest.array());
        if (!array.type().isTextOrJson()) {
            throw unnest.array().source().error("expected JSON, but " + array + " is of type " + array.type());
        }
        String element = input.newColumn(unnest.element());
        Optional<String> index = unnest.index().map(input::newColumn);
        if (index.filter(element::equals).isPresent()) {
            throw unnest.index()
                    .orElseThrow()
                    .error("two columns would be named " + quote(element) + "; choose another name");
        }
        Blueprint blueprint = Blueprint.over(input)
                .reads(array.columns())
                .creates(new Field(element, Type.JSON, false), array.columns())
                .defines(element, "element of " + array.meaning())
                .unkeyed();
        index.ifPresent(name -> {
            blueprint.creates(new Field(name, Type.INT, false), List.of()).defines(name, "index");
            input.shape()
                    .key()
                    .ifPresent(key -> blueprint.keyedBy(
                            Stream.concat(key.stream(), Stream.of(name)).toList()));
        });
        return blueprint
                .picksRowsBy(array.meaning())
                .resolvesTo(new Operation.Unnest(unnest.array().spelledAs(array), unnest.element(), unnest.index()))
                .paced(Pacing.IRREGULAR)
                .runs(context -> new UnnestOperator(array, input.zone(), context));
    }

    /** Puts out a pack at a time, and so may stop and go on in the middle of an array. */
    private static final class UnnestOperator implements Operator {
        /** Many rows may share one large array, so the elements of a pack are limited in size as well as in number. */
        private static final int PACK_BYTES = 1 << 20;

        /** The rows that are being unnested, and their arrays. */
        private record Pending(RowPack rows, Column arrays) {}

        private final Expression array;
        private final ZoneId zone;
        private final Schema schema;
        private final int[] rowOf;
        private final ColumnBuilder elements;
        private final ColumnBuilder indexes;

        private @Nullable Pending pending;
        private int row;
        /** The offset of the row's next element. */
        private int element;

        private int index;

        UnnestOperator(Expression array, ZoneId zone, OperatorContext context) {
            this.array = array;
            this.zone = zone;
            this.schema = context.schema();
            this.rowOf = new int[context.packSize()];
            this.elements = new ColumnBuilder(Type.JSON, context.packSize());
            this.indexes = new ColumnBuilder(Type.INT, context.packSize());
        }

        @Override
        public void accept(int port, RowPack rows, Output out) {
            RowFailures failures = new RowFailures();
            Column arrays = Casts.convert(array.evaluate(rows, failures), Type.JSON, zone, failures);
            for (int i = 0; i < rows.size(); i++) {
                if (!arrays.isNull(i) && !isArray(arrays, i) && !StoredJson.isNull(arrays.bytes(), arrays.start(i))) {
                    failures.add(i, array + ": " + quote(arrays.getString(i)) + " is not an array");
                }
            }
            out.rejectFailed(rows, failures);
            pending = new Pending(rows, arrays);
            row = -1;
            startNextArray(arrays);
        }

        @Override
        public boolean hasMore() {
            return pending != null;
        }

        @Override
        public void resume(Output out) {
            Pending input = Objects.requireNonNull(pending);
            byte[] json = input.arrays().bytes();
            while (hasMore() && elements.size() < rowOf.length && elements.sizeInBytes() < PACK_BYTES) {
                int end = StoredJson.end(json, element, json.length);
                rowOf[elements.size()] = row;
                elements.putBytes(json, element, end);
                indexes.putLong(++index);
                element = StoredJson.next(json, end);
                if (element == ABSENT) {
                    startNextArray(input.arrays());
                }
            }
            RowPack repeated = input.rows().select(Arrays.copyOf(rowOf, elements.size()));
            List<Column> columns = new ArrayList<>(repeated.columns());
            columns.add(elements.build());
            columns.add(indexes.build());
            // The schema ends before the index if the step names none.
            out.emit(repeated.withColumns(schema, columns.subList(0, schema.size())));
        }

        /** Moves to the next row that has an element, or else ends the pack. */
        private void startNextArray(Column arrays) {
            index = 0;
            while (++row < arrays.size()) {
                element = isArray(arrays, row) ? StoredJson.firstElement(arrays.bytes(), arrays.start(row)) : ABSENT;
                if (element != ABSENT) {
                    return;
                }
            }
            pending = null;
        }

        private static boolean isArray(Column values, int row) {
            return !values.isNull(row) && StoredJson.isArray(values.bytes(), values.start(row));
        }
    }
}
