package dev.freshet.engine.expr.typed;

import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;

/** Reads the values that are written out in an expression. */
public final class LiteralNodes {
    private LiteralNodes() {}

    /** Digits alone are an int, or what larger type they need; with a point, a decimal; with an exponent, a double. */
    public static TypedNode number(String text, int offset) {
        if (text.contains("e") || text.contains("E")) {
            return typed(text, Type.DOUBLE, ZoneOffset.UTC, offset);
        }
        // The first test keeps thousands of digits from BigDecimal, which is slow to read them.
        BigDecimal value = text.length() > 2 * Type.MAX_DECIMAL_DIGITS ? null : new BigDecimal(text);
        if (value == null || Math.max(value.precision(), value.scale()) > Type.MAX_DECIMAL_DIGITS) {
            throw new ExpressionException(offset, "a number has at most 38 digits; write a double as in 1.5e40");
        }
        int bits = value.unscaledValue().bitLength();
        Type type = text.contains(".") || bits >= Long.SIZE
                ? Type.decimal(Math.max(value.precision(), value.scale()), value.scale())
                : bits >= Integer.SIZE ? Type.BIGINT : Type.INT;
        return TypedNode.literal(type, value, offset);
    }

    public static TypedNode typed(String text, Type type, ZoneId zone, int offset) {
        ColumnBuilder value = new ColumnBuilder(type, 1);
        try {
            new TextParser(zone).append(text, value);
        } catch (BadValueException e) {
            throw new ExpressionException(offset, e.reason());
        }
        return TypedNode.literal(value.build(), offset);
    }

    /** Text that stands beside a date or time. Beside a date it may still have a time of day. */
    static TypedNode time(String text, Type beside, ZoneId zone, int offset) {
        return typed(text, beside.equals(Type.DATE) && text.contains(":") ? Type.TIMESTAMP : beside, zone, offset);
    }

    public static TypedNode hex(String digits, int offset) {
        if (digits.length() % 2 != 0 || !digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw new ExpressionException(offset, "bytes are written as pairs of hex digits, as in x'00ff'");
        }
        return TypedNode.literal(Type.BYTES, HexFormat.of().parseHex(digits), offset);
    }
}
