package dev.freshet.records.pack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.Messages;
import dev.freshet.records.json.JsonNormalizer;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;
import java.math.BigDecimal;

/** The values that a type allows, in the form that columns hold them. A check throws {@link BadValueException}. */
public final class ValueDomain {
    private static final long NEGATIVE_ZERO = Double.doubleToRawLongBits(-0.0);

    private ValueDomain() {}

    public static boolean contains(Type type, long value) {
        return switch (type.kind()) {
            case BOOLEAN -> (value & ~1L) == 0;
            case INT -> value == (int) value;
            case DECIMAL -> Decimals.fits(value, type.precision());
            case DOUBLE -> Double.isFinite(Double.longBitsToDouble(value)) && value != NEGATIVE_ZERO;
            case DATE -> value >= Times.MIN_DAY && value <= Times.MAX_DAY;
            case TIMESTAMP, INSTANT -> value >= Times.MIN_MICROS && value <= Times.MAX_MICROS;
            default -> true;
        };
    }

    public static void check(Type type, long value) {
        if (!contains(type, value)) {
            throw new BadValueException(
                    switch (type.kind()) {
                        case DOUBLE -> Double.longBitsToDouble(value) + " is not a finite number";
                        case DATE, TIMESTAMP, INSTANT -> "the " + type + " is outside the years 1 to 9999";
                        default ->
                            BigDecimal.valueOf(value, type.scale()).toPlainString() + " is too large for " + type;
                    });
        }
    }

    public static void check(Type type, byte[] bytes, int from, int to) {
        checkLength(to - from);
        if (type.kind() == Type.Kind.JSON) {
            JsonNormalizer.requireNormal(bytes, from, to);
        }
        if (type.isText() && !Utf8.isValid(bytes, from, to)) {
            throw new BadValueException("the text is not valid UTF-8");
        }
        if (type.kind() == Type.Kind.VARCHAR
                && to - from > type.precision()
                && Utf8.length(bytes, from, to) > type.precision()) {
            throw new BadValueException(Messages.quote(new String(bytes, from, to - from, UTF_8)) + " has "
                    + Utf8.length(bytes, from, to) + " characters, too many for " + type);
        }
    }

    public static void checkLength(int bytes) {
        if (bytes > Limits.MAX_ROW_BYTES) {
            throw new BadValueException(bytes + " bytes are over the limit of " + Limits.MAX_ROW_BYTES + " for a row");
        }
    }
}
