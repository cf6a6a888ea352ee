package dev.freshet.engine.operators.keyed;

import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.JsonFormatter;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Plans a {@code surrogate_key}, which gives each distinct value a lasting number from 1, in order of arrival. */
public final class SurrogateKeyStep {
    private SurrogateKeyStep() {}

    public static Blueprint plan(Operation.SurrogateKey key, PlanningContext step) {
        Input input = step.input();
        String column = input.newColumn(key.column());
        List<String> of = input.columns(key.of());
        Optional<String> space = key.space().map(name -> "space " + name.text());
        Blueprint blueprint = Blueprint.over(input)
                .creates(new Field(column, Type.BIGINT, false), of)
                .defines(column, space.orElse(step.name()))
                .passesRows()
                .keeps(Keeping.KEYS)
                .reads(of)
                .remembers(
                        "the number of each value"
                                + space.map(name -> ", in " + name).orElse(""),
                        of);
        space.ifPresent(name -> blueprint.shares(name, keyForm(input.schema().select(of))));
        return blueprint.runs(context -> new Numbering(
                context.schema(),
                input.schema().indexesOf(of),
                space.map(context::sharedState).orElseGet(() -> context.state("numbers"))));
    }

    /** The same for two lists of columns exactly when equal values have equal bytes. */
    private static String keyForm(Schema columns) {
        return columns.fields().stream()
                .map(Field::type)
                .map(type -> type.isText()
                        ? "text"
                        : type.isExactNumber()
                                ? (type.scale() == 0 ? "whole number" : "decimal of " + type.scale() + " places")
                                : type.toString())
                .toList()
                .toString();
    }

    private static final class Numbering implements Operator, Adopting {
        /** No value's key is empty, so the highest number can live under that one. */
        private static final byte[] HIGHEST = {};

        private final Schema schema;
        private final int[] of;
        private final State numbers;
        private final ByteWriter scratch = new ByteWriter();

        Numbering(Schema schema, int[] of, State numbers) {
            this.schema = schema;
            this.of = of;
            this.numbers = numbers;
        }

        @Override
        public void accept(int port, RowPack rows, Output out) {
            Column[] values = rows.columns(of);
            long[] keys = new long[rows.size()];
            long highest = read(HIGHEST);
            long highestBefore = highest;
            for (int row = 0; row < keys.length; row++) {
                byte[] value = RowCodec.write(values, row, scratch.clear()).toByteArray();
                byte[] number = numbers.get(value);
                keys[row] = number == null ? ++highest : new ByteReader(number).readUnsigned();
                if (number == null) {
                    write(value, highest);
                }
            }
            if (highest != highestBefore) {
                write(HIGHEST, highest);
            }
            List<Column> columns = new ArrayList<>(rows.columns());
            columns.add(Column.ofLongs(Type.BIGINT, keys, null));
            out.emit(rows.withColumns(schema, columns));
        }

        @Override
        public List<String> needs() {
            return Stream.concat(
                            numbered().stream(),
                            Arrays.stream(of)
                                    .mapToObj(column -> schema.field(column).name()))
                    .toList();
        }

        @Override
        public Optional<String> numbered() {
            return Optional.of(schema.field(schema.size() - 1).name());
        }

        @Override
        public void adopt(Rows all, State unused) {
            String column = numbered().orElseThrow();
            all.forEach(rows -> {
                Column[] values = rows.columns(of);
                Column given = rows.column(column);
                for (int row = 0; row < rows.size(); row++) {
                    byte[] value = RowCodec.write(values, row, scratch.clear()).toByteArray();
                    long number = given.getLong(row);
                    if (given.isNull(row) || (numbers.get(value) != null && read(value) != number)) {
                        throw new BadValueException("the " + column + " of " + JsonFormatter.format(rows, row)
                                + " is missing, or is not the one that the same value has in another row; mend that");
                    }
                    write(value, number);
                    write(HIGHEST, Math.max(number, read(HIGHEST)));
                }
            });
        }

        private long read(byte[] key) {
            byte[] number = numbers.get(key);
            return number == null ? 0 : new ByteReader(number).readUnsigned();
        }

        private void write(byte[] key, long number) {
            numbers.put(key, scratch.clear().writeUnsigned(number).toByteArray());
        }
    }
}
