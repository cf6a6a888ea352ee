package dev.freshet.records.fixed;

import dev.freshet.records.type.Type;

/**
 * A field, wherever it lies.
 *
 * @param width in bytes
 * @param digits the most that a number has
 * @param scale a number's places; below 0, the zeros that follow its digits
 */
public record FieldShape(Usage usage, int width, int digits, int scale, boolean signed) {
    private static final int INT_DIGITS = 9;
    private static final int BIGINT_DIGITS = 18;

    public static FieldShape text(Usage usage, int width) {
        return new FieldShape(usage, width, 0, 0, false);
    }

    /** The type that holds its values. */
    public Type type() {
        if (usage.isText()) {
            return Type.varchar(usage == Usage.NATIONAL ? width / 2 : width);
        } else if (usage == Usage.FLOAT) {
            return Type.DOUBLE;
        }
        boolean fillsItsBytes = usage == Usage.NATIVE && signed && scale == 0;
        if (scale <= 0 && (precision() <= INT_DIGITS || (fillsItsBytes && width <= Integer.BYTES))) {
            return Type.INT;
        } else if (scale <= 0 && (precision() <= BIGINT_DIGITS || (fillsItsBytes && width <= Long.BYTES))) {
            return Type.BIGINT;
        }
        return Type.decimal(Math.min(precision(), Type.MAX_DECIMAL_DIGITS), Math.max(0, scale));
    }

    int precision() {
        return scale < 0 ? digits - scale : Math.max(digits, scale);
    }
}
