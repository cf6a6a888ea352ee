package dev.freshet.engine.expr.vector;

import static dev.freshet.engine.expr.vector.UnscaledMath.OVERFLOW;
import static dev.freshet.engine.expr.vector.UnscaledMath.multiply;
import static java.util.Objects.requireNonNull;

import dev.freshet.records.pack.Bits;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A column of exact fractions: the values of a quotient, and of all that is computed from one, until they are rounded.
 * So {@code 1 / 3 * 3} is exactly 1, and {@code part / whole * budget} takes one division.
 *
 * <p>A row's value is its numerator over its denominator, times ten to the power of minus the scale. A denominator is
 * positive, or zero for NULL. A row that does not fit longs has the numerator {@link UnscaledMath#OVERFLOW}, and its value
 * is kept aside as a {@link BigFraction}.
 */
public final class FractionColumn {
    /** A residue counts units that lie this many places beyond its argument's last. */
    public static final int RESIDUE_PLACES = 16;

    private static final @Nullable BigFraction[] NONE = {};

    private final int scale;
    private final long[] numerators;
    private final long[] denominators;
    private @Nullable BigFraction[] wide = NONE;

    /** All rows are NULL until they are set. */
    private FractionColumn(int size, int scale) {
        this.scale = scale;
        this.numerators = new long[size];
        this.denominators = new long[size];
    }

    public static FractionColumn of(Column numbers) {
        FractionColumn result =
                new FractionColumn(numbers.size(), numbers.type().scale());
        for (int row = 0; row < numbers.size(); row++) {
            if (numbers.isWide(row) || numbers.getLong(row) == OVERFLOW) {
                result.set(row, BigFraction.of(numbers.getDecimal(row)));
            } else if (!numbers.isNull(row)) {
                result.set(row, numbers.getLong(row), 1);
            }
        }
        return result;
    }

    /** Each row from the branch that was chosen for it. */
    public static FractionColumn chosen(BranchResults<FractionColumn> choice) {
        int scale = choice.branches().stream()
                .mapToInt(branch -> branch.scale)
                .max()
                .orElse(0);
        FractionColumn result = new FractionColumn(choice.size(), scale);
        for (int row = 0; row < choice.size(); row++) {
            FractionColumn branch = choice.branch(row);
            if (branch != null) {
                result.copy(row, branch, choice.place(row));
            }
        }
        return result;
    }

    /** Each row from whichever of the two the function gives for it. */
    public static FractionColumn either(
            FractionColumn first, FractionColumn second, IntFunction<FractionColumn> source) {
        FractionColumn result = new FractionColumn(first.size(), Math.max(first.scale, second.scale));
        for (int row = 0; row < result.size(); row++) {
            result.copy(row, source.apply(row), row);
        }
        return result;
    }

    int size() {
        return numerators.length;
    }

    public boolean isNull(int row) {
        return denominators[row] == 0;
    }

    /** The value of a row that is not NULL. It allocates, so the fast loops do not use it. */
    public BigFraction get(int row) {
        return numerators[row] == OVERFLOW
                ? requireNonNull(wide[row])
                : new BigFraction(BigDecimal.valueOf(numerators[row], scale), BigDecimal.valueOf(denominators[row]));
    }

    int signum(int row) {
        return numerators[row] == OVERFLOW ? get(row).signum() : Long.signum(numerators[row]);
    }

    FractionColumn select(int[] rows) {
        FractionColumn result = new FractionColumn(rows.length, scale);
        for (int row = 0; row < rows.length; row++) {
            result.copy(row, this, rows[row]);
        }
        return result;
    }

    /** Computes each row that is not NULL as a {@link BigFraction}. Where the function gives null, the row is NULL. */
    public FractionColumn map(IntFunction<@Nullable BigFraction> value) {
        FractionColumn result = new FractionColumn(size(), scale);
        for (int row = 0; row < size(); row++) {
            BigFraction mapped = isNull(row) ? null : value.apply(row);
            if (mapped != null) {
                result.set(row, mapped);
            }
        }
        return result;
    }

    public FractionColumn abs() {
        FractionColumn result = new FractionColumn(size(), scale);
        for (int row = 0; row < size(); row++) {
            if (numerators[row] == OVERFLOW) {
                result.set(row, get(row).abs());
            } else {
                result.set(row, Math.abs(numerators[row]), denominators[row]);
            }
        }
        return result;
    }

    /** Nothing overflows here, so only a division by zero fails a row. */
    public FractionColumn apply(ArithmeticOperator operator, FractionColumn right, FailureSink failures) {
        int commonScale = Math.max(scale, right.scale);
        long leftFactor = UnscaledMath.powerOfTen(commonScale - scale);
        long rightFactor = UnscaledMath.powerOfTen(commonScale - right.scale);
        FractionColumn result = new FractionColumn(
                size(),
                switch (operator) {
                    case MULTIPLY -> scale + right.scale;
                    case DIVIDE -> scale - right.scale;
                    case ADD, SUBTRACT, REMAINDER -> commonScale;
                });
        for (int row = 0; row < size(); row++) {
            long a = numerators[row];
            long b = denominators[row];
            long c = right.numerators[row];
            long d = right.denominators[row];
            if (b == 0 || d == 0) {
                continue;
            }
            long numerator;
            long denominator = multiply(b, operator == ArithmeticOperator.DIVIDE ? Math.abs(c) : d);
            if (operator == ArithmeticOperator.MULTIPLY) {
                numerator = multiply(a, c);
            } else if (operator == ArithmeticOperator.DIVIDE) {
                numerator = multiply(a, c < 0 ? -d : d);
            } else {
                long first = multiply(multiply(a, leftFactor), d);
                long second = multiply(multiply(c, rightFactor), operator == ArithmeticOperator.SUBTRACT ? -b : b);
                numerator = operator == ArithmeticOperator.REMAINDER
                        ? UnscaledMath.remainder(first, second)
                        : UnscaledMath.add(first, second);
            }
            if (numerator != OVERFLOW && denominator > 0) {
                result.set(row, numerator, denominator);
                continue;
            }
            try {
                result.set(row, get(row).apply(operator, right.get(row)));
            } catch (BadValueException e) {
                failures.add(row, e.reason());
            }
        }
        return result;
    }

    /** The values as numbers or truths of a type. A value that is too large for it fails its row. */
    public Column toColumn(Type type, RoundingMode rounding, FailureSink failures) {
        ColumnBuilder out = new ColumnBuilder(type, size());
        for (int row = 0; row < size(); row++) {
            try {
                if (isNull(row)) {
                    out.appendNull();
                } else if (type.isExactNumber()) {
                    appendRounded(row, rounding, out);
                } else if (type.kind() == Type.Kind.DOUBLE) {
                    out.appendDouble(toDouble(row));
                } else {
                    out.putLong(signum(row) == 0 ? 0 : 1);
                }
            } catch (BadValueException e) {
                failures.add(row, e.reason());
                out.appendNull();
            }
        }
        return out.build();
    }

    /**
     * What rounding to these places takes from each value, as a bigint. Its unit lies {@link
     * FractionColumn#RESIDUE_PLACES} places further to the right, which is about as far as a double is precise.
     */
    public Column residues(int places) {
        long factor = UnscaledMath.powerOfTen(Math.max(0, places - scale));
        double units = UnscaledMath.powerOfTen(RESIDUE_PLACES);
        long[] residues = new long[size()];
        for (int row = 0; row < size(); row++) {
            if (isNull(row)) {
                continue;
            }
            long denominator = denominatorAt(row, Math.min(places, scale));
            long rounded = UnscaledMath.divideScaled(numerators[row], factor, denominator, RoundingMode.HALF_UP);
            // The products may wrap around, but their difference is less than the denominator, and so comes out right.
            residues[row] = rounded == OVERFLOW
                    ? get(row).residue(places)
                    : Math.round((double) (numerators[row] * factor - rounded * denominator) / denominator * units);
        }
        return withNulls(Type.BIGINT, residues);
    }

    /** Each row's -1, 0 or 1. */
    public Column signs() {
        long[] signs = new long[size()];
        Arrays.setAll(signs, this::signum);
        return withNulls(Type.INT, signs);
    }

    /** Two columns of whole numbers that compare as these fractions and the others do, and are NULL where they are. */
    public Column[] ranks(FractionColumn others) {
        long[] order = new long[size()];
        Arrays.setAll(order, apply(ArithmeticOperator.SUBTRACT, others, FailureSink.IGNORED)::signum);
        return new Column[] {withNulls(Type.INT, order), others.withNulls(Type.INT, new long[size()])};
    }

    private Column withNulls(Type type, long[] values) {
        long[] nulls = null;
        for (int row = 0; row < size(); row++) {
            if (isNull(row)) {
                nulls = nulls == null ? Bits.allocate(size()) : nulls;
                Bits.set(nulls, row);
            }
        }
        return Column.ofLongs(type, values, nulls);
    }

    private void appendRounded(int row, RoundingMode rounding, ColumnBuilder out) {
        int places = out.type().scale();
        long value = places >= scale
                ? UnscaledMath.divideScaled(
                        numerators[row], UnscaledMath.powerOfTen(places - scale), denominators[row], rounding)
                : UnscaledMath.divide(numerators[row], denominatorAt(row, places), rounding);
        if (value == OVERFLOW) {
            out.appendDecimal(get(row).round(places, rounding));
        } else {
            out.appendLong(value);
        }
    }

    private double toDouble(int row) {
        long numerator = multiply(numerators[row], UnscaledMath.powerOfTen(Math.max(0, -scale)));
        long denominator = denominatorAt(row, Math.min(0, scale));
        return UnscaledMath.isDouble(numerator) && UnscaledMath.isDouble(denominator)
                ? (double) numerator / (double) denominator
                : get(row).toDouble();
    }

    private long denominatorAt(int row, int lowerScale) {
        return multiply(denominators[row], UnscaledMath.powerOfTen(scale - lowerScale));
    }

    /** Copies one row from a source whose scale is at most this one's. */
    private void copy(int row, FractionColumn source, int sourceRow) {
        long numerator = multiply(source.numerators[sourceRow], UnscaledMath.powerOfTen(scale - source.scale));
        if (numerator == OVERFLOW) {
            set(row, source.get(sourceRow));
        } else {
            set(row, numerator, source.denominators[sourceRow]);
        }
    }

    private void set(int row, long numerator, long denominator) {
        numerators[row] = numerator;
        denominators[row] = denominator;
    }

    private void set(int row, BigFraction value) {
        if (wide.length == 0) {
            wide = new BigFraction[size()];
        }
        wide[row] = value;
        set(row, OVERFLOW, 1);
    }
}
