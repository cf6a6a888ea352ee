package dev.freshet.engine.expr;

import dev.freshet.records.pack.Column;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Optional;

/** Conversion between types that loses nothing, for columns that arrive under another type than is declared. */
public final class Casts {
    private Casts() {}

    /** The values under another type. Nothing is rounded or cut: a value that does not fit fails its row. */
    public static Column convert(Column values, Type to, ZoneId zone, RowFailures failures) {
        return new Conversion(values.type(), to, zone, Conversion.Mode.LOSSLESS).apply(values, failures::add);
    }

    /**
     * The type in which two meet, if they are of one family: numbers, text, or dates and times. {@link #convert} can
     * still fail a value, as where the two together would need more than 38 digits.
     */
    public static Optional<Type> commonType(Type a, Type b) {
        return Types.common(a, b);
    }
}
