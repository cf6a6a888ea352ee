package dev.freshet.engine.expr.vector;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** An exact fraction of any size, for the rows whose {@link FractionColumn} overflow a long. Its denominator is positive. */
public record BigFraction(BigDecimal numerator, BigDecimal denominator) {
    public static BigFraction of(BigDecimal value) {
        return new BigFraction(value, BigDecimal.ONE);
    }

    BigFraction apply(ArithmeticOperator operator, BigFraction right) {
        operator.checkDivisor(right.signum() == 0);
        BigDecimal common = denominator.multiply(right.denominator);
        BigDecimal a = numerator.multiply(right.denominator);
        BigDecimal b = right.numerator.multiply(denominator);
        return switch (operator) {
            case ADD -> new BigFraction(a.add(b), common);
            case SUBTRACT -> new BigFraction(a.subtract(b), common);
            case MULTIPLY -> new BigFraction(numerator.multiply(right.numerator), common);
            case DIVIDE -> new BigFraction(b.signum() < 0 ? a.negate() : a, b.abs());
            case REMAINDER -> new BigFraction(a.remainder(b), common);
        };
    }

    int signum() {
        return numerator.signum();
    }

    BigFraction abs() {
        return new BigFraction(numerator.abs(), denominator);
    }

    public BigDecimal round(int places, RoundingMode rounding) {
        return numerator.divide(denominator, places, rounding);
    }

    /** As {@link FractionColumn#residues} gives it. */
    long residue(int places) {
        return round(places + FractionColumn.RESIDUE_PLACES, RoundingMode.HALF_UP)
                .subtract(round(places, RoundingMode.HALF_UP))
                .unscaledValue()
                .longValueExact();
    }

    double toDouble() {
        // By way of text, as BigDecimal.doubleValue is not the nearest double on every JDK.
        return Double.parseDouble(
                numerator.divide(denominator, MathContext.DECIMAL128).toString());
    }
}
