package dev.freshet.engine.expr;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** An exact fraction of any size, for the rows whose {@link Fractions} overflow a long. Its denominator is positive. */
record Fraction(BigDecimal numerator, BigDecimal denominator) {
    static Fraction of(BigDecimal value) {
        return new Fraction(value, BigDecimal.ONE);
    }

    Fraction apply(ArithmeticOperator operator, Fraction right) {
        operator.checkDivisor(right.signum() == 0);
        BigDecimal common = denominator.multiply(right.denominator);
        BigDecimal a = numerator.multiply(right.denominator);
        BigDecimal b = right.numerator.multiply(denominator);
        return switch (operator) {
            case ADD -> new Fraction(a.add(b), common);
            case SUBTRACT -> new Fraction(a.subtract(b), common);
            case MULTIPLY -> new Fraction(numerator.multiply(right.numerator), common);
            case DIVIDE -> new Fraction(b.signum() < 0 ? a.negate() : a, b.abs());
            case REMAINDER -> new Fraction(a.remainder(b), common);
        };
    }

    int signum() {
        return numerator.signum();
    }

    Fraction abs() {
        return new Fraction(numerator.abs(), denominator);
    }

    BigDecimal round(int places, RoundingMode rounding) {
        return numerator.divide(denominator, places, rounding);
    }

    /** As {@link Fractions#residues} gives it. */
    long residue(int places) {
        return round(places + AggregateCall.RESIDUE_PLACES, RoundingMode.HALF_UP)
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
