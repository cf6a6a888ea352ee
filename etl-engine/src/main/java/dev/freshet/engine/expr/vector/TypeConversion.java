package dev.freshet.engine.expr.vector;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Type.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneId;

/** Turns columns of one type into another. */
public final class TypeConversion {
    /** What becomes of detail that the new type has no room for. Text that is too long fails either way. */
    public enum Mode {
        /** It fails the row. Values are spelled as in files: a time has a T in it, and bytes are Base64. */
        LOSSLESS,
        /** Places are rounded and the time of day is dropped. Values are spelled as in SQL, and bytes are UTF-8. */
        CAST
    }

    /** Every decimal of this many digits has a double of its own. */
    private static final int DIGITS_IN_DOUBLE = 15;

    private final Type from;
    private final Type to;
    private final ZoneId zone;
    private final boolean lossless;
    private final RoundingMode rounding;

    public TypeConversion(Type from, Type to, ZoneId zone, Mode mode) {
        this.from = from;
        this.to = to;
        this.zone = zone;
        this.lossless = mode == Mode.LOSSLESS;
        this.rounding = lossless ? RoundingMode.UNNECESSARY : RoundingMode.HALF_UP;
    }

    /** Whether any value could be converted. */
    public boolean exists() {
        return from.equals(to)
                || from.isText()
                || to.isText()
                || (isNumeric(from) && isNumeric(to))
                || (from.isTemporal() && to.isTemporal());
    }

    /** Whether a cast could fail. */
    public boolean canFail() {
        return !TypeRules.holdsAll(to, from)
                && switch (to.kind()) {
                    case BOOLEAN, DOUBLE -> from.isText();
                    case INT, BIGINT -> from.kind() != Kind.BOOLEAN;
                    case TEXT -> from.kind() == Kind.BYTES;
                    case DATE -> from.kind() != Kind.TIMESTAMP;
                    default -> true;
                };
    }

    public Column apply(Column values, FailureSink failures) {
        if (from.equals(to)) {
            return values;
        } else if (TypeRules.holdsAll(to, from) && from.scale() == to.scale() && !from.isTemporal()) {
            return values.as(to);
        }
        return function().strictly(to, failures, values);
    }

    private static boolean isNumeric(Type type) {
        return type.isNumber() || type.kind() == Kind.BOOLEAN;
    }

    private RowFunction function() {
        if (!exists()) {
            return (in, row, out) -> {
                throw new BadValueException("a value of type " + from + " cannot become one of type " + to);
            };
        } else if (from.isVariableWidth() && to.isVariableWidth() && (!lossless || from.isText() == to.isText())) {
            return (in, row, out) -> out.appendBytes(in[0].bytes(), in[0].start(row), in[0].end(row));
        } else if (to.isText()) {
            ByteWriter text = new ByteWriter();
            return (in, row, out) -> format(in[0], row, text.clear(), out);
        } else if (from.isText()) {
            TextParser parser = new TextParser(zone);
            return (in, row, out) -> parse(in[0], row, parser, out);
        } else if (to.isTemporal()) {
            return (in, row, out) -> out.appendLong(time(in[0], row));
        } else if (to.kind() == Kind.BOOLEAN) {
            return (in, row, out) -> out.putLong(truth(in[0], row) ? 1 : 0);
        } else if (to.kind() == Kind.DOUBLE) {
            return (in, row, out) -> out.appendDouble(approximate(in[0], row));
        } else if (from.kind() == Kind.DOUBLE) {
            return (in, row, out) -> UnscaledMath.append(BigDecimal.valueOf(in[0].getDouble(row)), rounding, out);
        }
        return (in, row, out) -> UnscaledMath.rescale(in[0], row, rounding, out);
    }

    private void format(Column in, int row, ByteWriter text, ColumnBuilder out) {
        if (from.kind() == Kind.TIMESTAMP && !lossless) {
            TextFormatter.writeTimestamp(in.getLong(row), ' ', text);
        } else {
            TextFormatter.write(in, row, text);
        }
        out.appendBytes(text.array(), 0, text.size());
    }

    private void parse(Column in, int row, TextParser parser, ColumnBuilder out) {
        try {
            parser.append(in.bytes(), in.start(row), in.end(row), out);
        } catch (BadValueException refusal) {
            if (lossless || !(to.isExactNumber() || to.kind() == Kind.DATE)) {
                throw refusal;
            }
            // The text parser refuses to lose detail, but a cast may round. So the text is read as a finer type first.
            if (to.isNumber()) {
                BigDecimal number = TextParser.number(in.getString(row));
                // Rounding 1e999999999 or 1e-999999999 would take all memory.
                long wholeDigits = (long) number.precision() - number.scale();
                if (wholeDigits > Type.MAX_DECIMAL_DIGITS) {
                    throw refusal;
                }
                UnscaledMath.append(wholeDigits < -Type.MAX_DECIMAL_DIGITS ? BigDecimal.ZERO : number, rounding, out);
                return;
            }
            Column time = new TypeConversion(from, Type.TIMESTAMP, zone, Mode.LOSSLESS)
                    .apply(in.select(new int[] {row}), FailureSink.IGNORED);
            if (time.isNull(0)) {
                throw refusal;
            }
            out.putLong(Math.floorDiv(time.getLong(0), Times.MICROS_PER_DAY));
        }
    }

    private long time(Column in, int row) {
        long clock = WallClocks.read(in, row, zone);
        if (to.kind() == Kind.INSTANT) {
            if (lossless
                    && from.kind() == Kind.TIMESTAMP
                    && zone.getRules().getTransition(Times.timestamp(clock)) != null) {
                throw new BadValueException(TextFormatter.format(in, row) + " is not one instant in " + zone
                        + ", where the clocks change then");
            }
            return WallClocks.instant(clock, zone);
        } else if (to.kind() == Kind.TIMESTAMP) {
            return clock;
        } else if (lossless && clock % Times.MICROS_PER_DAY != 0) {
            throw new BadValueException(TextFormatter.format(in, row) + " has a time of day, which a date cannot hold");
        }
        return Math.floorDiv(clock, Times.MICROS_PER_DAY);
    }

    private boolean truth(Column in, int row) {
        boolean zero = in.getLong(row) == 0 && !in.isWide(row);
        if (lossless && !zero) {
            BigDecimal number = from.isExactNumber() ? in.getDecimal(row) : BigDecimal.valueOf(in.getDouble(row));
            if (number.compareTo(BigDecimal.ONE) != 0) {
                throw new BadValueException(TextFormatter.format(in, row) + " is not true or false");
            }
        }
        return !zero;
    }

    private double approximate(Column in, int row) {
        long unscaled = in.getLong(row);
        long divisor = UnscaledMath.powerOfTen(from.scale());
        if (!in.isWide(row) && Decimals.fits(unscaled, DIGITS_IN_DOUBLE) && UnscaledMath.isDouble(divisor)) {
            return (double) unscaled / (double) divisor;
        }
        BigDecimal exact = in.getDecimal(row);
        // By way of text, as BigDecimal.doubleValue is not the nearest double on every JDK.
        double nearest = Double.parseDouble(exact.toString());
        MathContext sameDigits = new MathContext(exact.stripTrailingZeros().precision());
        if (lossless && new BigDecimal(nearest).round(sameDigits).compareTo(exact) != 0) {
            throw new BadValueException(exact.toPlainString() + " has more digits than a double holds");
        }
        return nearest;
    }
}
