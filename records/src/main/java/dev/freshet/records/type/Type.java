package dev.freshet.records.type;

import dev.freshet.records.Messages;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's type.
 *
 * @param precision a decimal's digits or a varchar's characters, else 0
 * @param scale a decimal's places, else 0
 */
public record Type(Kind kind, int precision, int scale) {
    /** The kinds of type, each with how a column holds it. */
    public enum Kind {
        /** A long, 0 or 1. */
        BOOLEAN,
        /** A long within 32 bits. */
        INT,
        BIGINT,
        /** The unscaled value: a long where it fits, else two's-complement bytes. */
        DECIMAL,
        /** The bits of a finite double that is not negative zero. */
        DOUBLE,
        /** UTF-8 bytes. */
        VARCHAR,
        /** UTF-8 bytes. */
        TEXT,
        BYTES,
        /** Days since 1970-01-01, in the years 1 to 9999. */
        DATE,
        /** Microseconds since 1970-01-01T00:00 on a clock with no zone. */
        TIMESTAMP,
        /** Microseconds since 1970-01-01T00:00Z. */
        INSTANT,
        /** The UTF-8 of any JSON value, in the form that {@link dev.freshet.records.json.JsonNormalizer} gives it. */
        JSON;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static final int MAX_DECIMAL_DIGITS = 38;

    private static final int INT_DIGITS = 10;
    private static final int BIGINT_DIGITS = 19;

    public static final Type BOOLEAN = plain(Kind.BOOLEAN);
    public static final Type INT = plain(Kind.INT);
    public static final Type BIGINT = plain(Kind.BIGINT);
    public static final Type DOUBLE = plain(Kind.DOUBLE);
    public static final Type TEXT = plain(Kind.TEXT);
    public static final Type BYTES = plain(Kind.BYTES);
    public static final Type DATE = plain(Kind.DATE);
    public static final Type TIMESTAMP = plain(Kind.TIMESTAMP);
    public static final Type INSTANT = plain(Kind.INSTANT);
    public static final Type JSON = plain(Kind.JSON);

    private static final Pattern SYNTAX = Pattern.compile("([a-z]+) *(?:\\( *(\\d{1,9}) *(?:, *(\\d{1,9}) *)?\\))?");

    public Type {
        if (kind == Kind.DECIMAL
                && (precision < 1 || precision > MAX_DECIMAL_DIGITS || scale < 0 || scale > precision)) {
            throw new IllegalArgumentException("a decimal has 1 to 38 digits, and no more places than digits");
        }
        if (kind == Kind.VARCHAR && (precision < 1 || precision > Limits.MAX_ROW_BYTES)) {
            throw new IllegalArgumentException("a varchar has 1 to " + Limits.MAX_ROW_BYTES + " characters");
        }
    }

    public static Type decimal(int precision, int scale) {
        return new Type(Kind.DECIMAL, precision, scale);
    }

    public static Type varchar(int characters) {
        return new Type(Kind.VARCHAR, characters, 0);
    }

    /**
     * Reads a type as the pipeline file spells it.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static Type parse(String text) {
        Matcher parts = SYNTAX.matcher(text.strip().toLowerCase(Locale.ROOT));
        String name = parts.matches() ? parts.group(1) : text;
        Kind kind = Arrays.stream(Kind.values())
                .filter(candidate -> parts.matches() && candidate.toString().equals(name))
                .findAny()
                .orElseThrow(() -> unknown(text, name));
        String precision = parts.group(2);
        String scale = parts.group(3);
        if (kind == Kind.DECIMAL) {
            require(precision != null, "a decimal needs its digits and places, as in decimal(12,2)");
            return decimal(Integer.parseInt(precision), scale == null ? 0 : Integer.parseInt(scale));
        } else if (kind == Kind.VARCHAR) {
            require(precision != null && scale == null, "a varchar needs its length, as in varchar(20); or use text");
            return varchar(Integer.parseInt(precision));
        }
        require(precision == null, kind + " takes no size");
        return plain(kind);
    }

    public boolean isText() {
        return kind == Kind.VARCHAR || kind == Kind.TEXT;
    }

    /** Whether values are held as the UTF-8 that spells them. */
    public boolean isTextOrJson() {
        return isText() || kind == Kind.JSON;
    }

    /** Whether values are runs of bytes rather than longs. */
    public boolean isVariableWidth() {
        return isTextOrJson() || kind == Kind.BYTES;
    }

    public boolean isInteger() {
        return kind == Kind.INT || kind == Kind.BIGINT;
    }

    public boolean isExactNumber() {
        return isInteger() || kind == Kind.DECIMAL;
    }

    public boolean isNumber() {
        return isExactNumber() || kind == Kind.DOUBLE;
    }

    /** The most digits that an exact number of this type has before its point. */
    public int wholeDigits() {
        return switch (kind) {
            case INT -> INT_DIGITS;
            case BIGINT -> BIGINT_DIGITS;
            default -> precision - scale;
        };
    }

    public boolean isTemporal() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
    }

    @Override
    public String toString() {
        return switch (kind) {
            case DECIMAL -> "decimal(" + precision + "," + scale + ")";
            case VARCHAR -> "varchar(" + precision + ")";
            default -> kind.toString();
        };
    }

    private static Type plain(Kind kind) {
        return new Type(kind, 0, 0);
    }

    private static IllegalArgumentException unknown(String text, String name) {
        var names = Arrays.stream(Kind.values()).map(Kind::toString).toList();
        return new IllegalArgumentException("no type " + Messages.quote(text) + Messages.suggestion(name, names));
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw new IllegalArgumentException(message);
        }
    }
}
