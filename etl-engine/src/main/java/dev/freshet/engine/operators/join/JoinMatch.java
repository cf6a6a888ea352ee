package dev.freshet.engine.operators.join;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.logical.Operation.NamePair;
import dev.freshet.engine.step.Input;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Pairs of columns that must be equal, as SQL compares them. */
public record JoinMatch(Side left, Side right) {
    /** One input's columns, and the types under which they meet the other's. */
    public record Side(Input input, List<String> columns, List<Type> types) {
        /** The columns under their common types. A value that has no such form equals nothing, and becomes NULL. */
        public Column[] values(RowPack rows) {
            Column[] values = new Column[columns.size()];
            Arrays.setAll(
                    values,
                    i -> Casts.convert(rows.column(columns.get(i)), types.get(i), input.zone(), new RowFailures()));
            return values;
        }

        /** Whether at most one current row has any given values. */
        public boolean isUnique() {
            // Where clocks go forward, two timestamps stand for one instant.
            List<String> distinguishing = IntStream.range(0, columns.size())
                    .filter(i -> !types.get(i).equals(Type.INSTANT)
                            || !input.schema().field(columns.get(i)).type().equals(Type.TIMESTAMP)
                            || input.zone().getRules().isFixedOffset())
                    .mapToObj(columns::get)
                    .toList();
            return input.shape().key().filter(distinguishing::containsAll).isPresent();
        }
    }

    public static JoinMatch of(Set<NamePair> pairs, Input left, Input right) {
        List<String> leftColumns = new ArrayList<>();
        List<String> rightColumns = new ArrayList<>();
        List<Type> types = new ArrayList<>();
        for (NamePair pair : pairs) {
            Field leftField = left.column(pair.left());
            Field rightField = right.column(pair.right());
            leftColumns.add(leftField.name());
            rightColumns.add(rightField.name());
            types.add(commonType(leftField, rightField, pair.right()));
        }
        return new JoinMatch(new Side(left, leftColumns, types), new Side(right, rightColumns, types));
    }

    /** The type under which two columns are compared. If there is none, the error points at the name. */
    private static Type commonType(Field left, Field right, PlacedText name) {
        return Casts.commonType(left.type(), right.type())
                .orElseThrow(() -> name.error(quote(left.name()) + " is of type " + left.type() + " and "
                        + quote(right.name()) + " of type " + right.type()
                        + ", which cannot be compared; cast one in a derive step first"));
    }

    /** A row's {@linkplain Side#values values} as bytes; null if one is NULL, since that matches nothing. */
    public static byte @Nullable [] key(Column[] values, int row, ByteWriter scratch) {
        return hasNull(values, row)
                ? null
                : RowCodec.write(values, row, scratch.clear()).toByteArray();
    }

    static boolean hasNull(Column[] values, int row) {
        for (Column column : values) {
            if (column.isNull(row)) {
                return true;
            }
        }
        return false;
    }
}
