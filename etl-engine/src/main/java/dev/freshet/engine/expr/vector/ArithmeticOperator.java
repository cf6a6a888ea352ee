package dev.freshet.engine.expr.vector;

import dev.freshet.records.type.BadValueException;

/** The five operators on numbers. */
public enum ArithmeticOperator {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%");

    private final String symbol;

    ArithmeticOperator(String symbol) {
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }

    public boolean divides() {
        return this == DIVIDE || this == REMAINDER;
    }

    /** Fails the row if this operator would divide by zero. */
    void checkDivisor(boolean isZero) {
        if (isZero && divides()) {
            throw new BadValueException("division by zero");
        }
    }

    public double apply(double a, double b) {
        checkDivisor(b == 0);
        return switch (this) {
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> a / b;
            case REMAINDER -> a % b;
        };
    }
}
