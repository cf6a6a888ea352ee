package dev.freshet.engine.expr;

import dev.freshet.engine.expr.vector.TypeConversion;
import dev.freshet.engine.expr.vector.TypeRules;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Conversion between types that loses nothing, for columns that arrive under another type than is declared. */
public final class Casts {
    private Casts() {}

    /** The values under another type. Nothing is rounded or cut: a value that does not fit fails its row. */
    public static Column convert(Column values, Type to, ZoneId zone, RowFailures failures) {
        return new TypeConversion(values.type(), to, zone, TypeConversion.Mode.LOSSLESS).apply(values, failures::add);
    }

    /**
     * The type in which two meet, if they are of one family: numbers, text, or dates and times. {@link #convert} can
     * still fail a value, as where the two together would need more than 38 digits.
     */
    public static Optional<Type> commonType(Type a, Type b) {
        return TypeRules.common(a, b);
    }

    /** Rows of an earlier plan under today's columns, which are found by name, and are NULL where the rows lack them. */
    public static RowPack conform(RowPack rows, Schema to, ZoneId zone) {
        RowFailures failures = new RowFailures();
        List<Column> columns = to.fields().stream()
                .map(field -> rows.schema().has(field.name())
                        ? convert(rows.column(field.name()), field.type(), zone, failures)
                        : Column.nulls(field.type(), rows.size()))
                .toList();
        for (int row = 0; !failures.isEmpty() && row < rows.size(); row++) {
            if (failures.has(row)) {
                throw new FreshetException(
                        Fault.INTEGRITY, "a stored row does not fit the pipeline: " + failures.reason(row));
            }
        }
        return rows.withColumns(to, columns);
    }
}
