package dev.freshet.engine.expr.typed;

import static dev.freshet.engine.expr.vector.ArithmeticOperator.ADD;
import static dev.freshet.engine.expr.vector.ArithmeticOperator.DIVIDE;
import static dev.freshet.engine.expr.vector.ArithmeticOperator.REMAINDER;
import static dev.freshet.engine.expr.vector.ArithmeticOperator.SUBTRACT;

import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.typed.CanonicalSql.Precedence;
import dev.freshet.engine.expr.vector.ArithmeticOperator;
import dev.freshet.engine.expr.vector.ExactArithmetic;
import dev.freshet.engine.expr.vector.RowFunction;
import dev.freshet.engine.expr.vector.TypeRules;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;

/** Builds the nodes of one arithmetic operator, and decides the types of their results. */
public final class ArithmeticNodes {
    private final ArithmeticOperator operator;

    private ArithmeticNodes(ArithmeticOperator operator) {
        this.operator = operator;
    }

    public static TypedNode of(ArithmeticOperator operator, TypedNode left, TypedNode right, int offset) {
        TypedNode a = ParameterType.NUMBER.accept(left, operator.symbol(), ZoneOffset.UTC);
        TypedNode b = ParameterType.NUMBER.accept(right, operator.symbol(), ZoneOffset.UTC);
        ArithmeticNodes arithmetic = new ArithmeticNodes(operator);
        TypedNode result = a.type().isExactNumber() && b.type().isExactNumber()
                ? arithmetic.exact(a, b, offset)
                : arithmetic.approximate(a, b);
        Precedence precedence = operator == ADD || operator == SUBTRACT ? Precedence.SUM : Precedence.PRODUCT;
        return result.written(CanonicalSql.infix(left, operator.symbol(), right, precedence), offset);
    }

    public static TypedNode negate(TypedNode operand, int offset) {
        TypedNode number = ParameterType.NUMBER.accept(operand, "-", ZoneOffset.UTC);
        Type type = number.type();
        if (number.hasValue() && number.sql().equals(CanonicalSql.literal(number.value()))) {
            String digits = number.sql().text();
            return LiteralNodes.number(digits.startsWith("-") ? digits.substring(1) : "-" + digits, offset);
        }
        TypedNode zero = TypedNode.literal(type, 0, offset);
        ArithmeticNodes subtraction = new ArithmeticNodes(SUBTRACT);
        TypedNode negated = type.kind() == Type.Kind.DECIMAL
                ? subtraction.exact(zero, number, type, false)
                : of(SUBTRACT, zero, number, offset);
        if (number.isFraction()) {
            // Rounding is the same on both sides of zero, so the rounded value may be negated as it is.
            negated = negated.withFraction(subtraction.onFractions(zero, number));
        }
        return negated.written(operand.sql().minus(), offset);
    }

    private TypedNode exact(TypedNode left, TypedNode right, int offset) {
        int places = places(left.type().scale(), right.type().scale());
        if (places > Type.MAX_DECIMAL_DIGITS) {
            throw new ExpressionException(
                    offset,
                    "the product would have " + places + " decimal places, and 38 is the most; round a factor first");
        }
        int wholeDigits = wholeDigits(left, right);
        boolean mayDivideByZero = operator.divides()
                && !(right.hasValue() && right.value().getDecimal(0).signum() != 0);
        if (operator == DIVIDE || !left.type().isInteger() || !right.type().isInteger()) {
            boolean mayOverflow = wholeDigits + places > Type.MAX_DECIMAL_DIGITS;
            return decimal(left, right, TypeRules.decimal(wholeDigits, places), mayOverflow || mayDivideByZero);
        }
        // Two ints give a bigint: nobody wants a row rejected because quantity * cents passed two billion.
        boolean ints = left.type().equals(Type.INT) && right.type().equals(Type.INT);
        return operator == REMAINDER
                ? exact(left, right, ints ? Type.INT : Type.BIGINT, mayDivideByZero)
                : exact(left, right, Type.BIGINT, !ints);
    }

    private TypedNode decimal(TypedNode left, TypedNode right, Type type, boolean canFail) {
        if (left.isFraction() || right.isFraction()) {
            // A divisor that is not rounded can be smaller than its type shows, and the quotient too large for its own.
            boolean mayOutgrow = operator == DIVIDE && right.isFraction();
            return TypedNode.ofFractions(type, canFail || mayOutgrow, List.of(left, right), onFractions(left, right));
        }
        TypedNode result = exact(left, right, type, canFail);
        return operator == DIVIDE && !dividesEvenly(left, right, type.scale())
                ? result.withFraction(onFractions(left, right))
                : result;
    }

    /** Whether every quotient ends within these places, as that of {@code cents / 100} does. */
    private static boolean dividesEvenly(TypedNode left, TypedNode right, int places) {
        if (!right.hasValue() || right.value().getDecimal(0).signum() == 0) {
            return false;
        }
        BigDecimal unit = left.hasValue()
                ? left.value().getDecimal(0)
                : BigDecimal.valueOf(1, left.type().scale());
        return unit.movePointRight(places)
                        .remainder(right.value().getDecimal(0))
                        .signum()
                == 0;
    }

    private TypedNode.FractionEvaluator onFractions(TypedNode left, TypedNode right) {
        return rows -> left.fractions(rows).apply(operator, right.fractions(rows), rows);
    }

    private TypedNode exact(TypedNode left, TypedNode right, Type type, boolean canFail) {
        return TypedNode.strict(
                type,
                canFail,
                List.of(left, right),
                rows -> ExactArithmetic.apply(operator, left.evaluate(rows), right.evaluate(rows), type, rows));
    }

    private int places(int left, int right) {
        return switch (operator) {
            case ADD, SUBTRACT, REMAINDER -> Math.max(left, right);
            case MULTIPLY -> left + right;
            case DIVIDE -> Math.max(TypeRules.QUOTIENT_PLACES, Math.max(left, right));
        };
    }

    private int wholeDigits(TypedNode left, TypedNode right) {
        int a = TypeCoercion.narrowest(left).wholeDigits();
        int b = TypeCoercion.narrowest(right).wholeDigits();
        return switch (operator) {
            case ADD, SUBTRACT -> Math.max(a, b) + 1;
            case MULTIPLY -> a + b;
            case DIVIDE -> a + right.type().scale();
            case REMAINDER -> Math.min(a, b);
        };
    }

    private TypedNode approximate(TypedNode left, TypedNode right) {
        TypedNode a = TypeCoercion.to(Type.DOUBLE, left, ZoneOffset.UTC);
        TypedNode b = TypeCoercion.to(Type.DOUBLE, right, ZoneOffset.UTC);
        RowFunction function =
                (in, row, out) -> out.appendDouble(operator.apply(in[0].getDouble(row), in[1].getDouble(row)));
        return TypedNode.strict(
                Type.DOUBLE,
                true,
                List.of(a, b),
                rows -> function.strictly(Type.DOUBLE, rows, a.evaluate(rows), b.evaluate(rows)));
    }
}
