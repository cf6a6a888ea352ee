package dev.freshet.engine.expr.vector;

import dev.freshet.records.type.Type;
import java.util.Optional;

/** SQL's rules for the types of results. */
public final class TypeRules {
    /** The fewest places of a quotient or an average. */
    public static final int QUOTIENT_PLACES = 6;

    private TypeRules() {}

    /** A decimal with these places, and as many of the whole digits as there is room for. */
    public static Type decimal(int wholeDigits, int places) {
        return Type.decimal(Math.max(1, Math.min(Type.MAX_DECIMAL_DIGITS, wholeDigits + places)), places);
    }

    public static Optional<Type> common(Type a, Type b) {
        if (a.equals(b)) {
            return Optional.of(a);
        } else if (a.isInteger() && b.isInteger()) {
            return Optional.of(Type.BIGINT);
        } else if (a.isExactNumber() && b.isExactNumber()) {
            return Optional.of(decimal(Math.max(a.wholeDigits(), b.wholeDigits()), Math.max(a.scale(), b.scale())));
        } else if (a.isNumber() && b.isNumber()) {
            return Optional.of(Type.DOUBLE);
        } else if (a.isText() && b.isText()) {
            return Optional.of(holdsAll(a, b) ? a : b);
        } else if (a.isTemporal() && b.isTemporal()) {
            return Optional.of(a.equals(Type.INSTANT) || b.equals(Type.INSTANT) ? Type.INSTANT : Type.TIMESTAMP);
        }
        return Optional.empty();
    }

    /** Whether every value of {@code narrow} is also one of {@code wide}. */
    static boolean holdsAll(Type wide, Type narrow) {
        return wide.equals(narrow)
                || switch (wide.kind()) {
                    case BIGINT ->
                        narrow.isExactNumber()
                                && narrow.scale() == 0
                                && narrow.wholeDigits() < Type.BIGINT.wholeDigits();
                    case DECIMAL ->
                        narrow.isExactNumber()
                                && narrow.scale() <= wide.scale()
                                && narrow.wholeDigits() <= wide.wholeDigits();
                    case TEXT -> narrow.isText();
                    case VARCHAR -> narrow.kind() == Type.Kind.VARCHAR && narrow.precision() <= wide.precision();
                    case TIMESTAMP -> narrow.equals(Type.DATE);
                    default -> false;
                };
    }
}
