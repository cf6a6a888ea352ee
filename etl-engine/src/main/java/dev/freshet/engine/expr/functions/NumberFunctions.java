package dev.freshet.engine.expr.functions;

import static dev.freshet.engine.expr.functions.SqlFunction.function;
import static dev.freshet.engine.expr.typed.ParameterType.DOUBLE;
import static dev.freshet.engine.expr.typed.ParameterType.NUMBER;
import static dev.freshet.engine.expr.typed.ParameterType.WHOLE;

import dev.freshet.engine.expr.typed.ArithmeticNodes;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.engine.expr.vector.ArithmeticOperator;
import dev.freshet.engine.expr.vector.BigFraction;
import dev.freshet.engine.expr.vector.FractionColumn;
import dev.freshet.engine.expr.vector.TypeRules;
import dev.freshet.engine.expr.vector.UnscaledMath;
import dev.freshet.records.pack.Column;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleBinaryOperator;

/** Functions of numbers. Doubles go through StrictMath, so that a replay on another machine gives the same bits. */
final class NumberFunctions {
    static final List<SqlFunction> FUNCTIONS = List.of(
            function("abs", NumberFunctions::abs, NUMBER),
            function("sign", NumberFunctions::sign, NUMBER),
            function("round", call -> round(call, RoundingMode.HALF_UP), NUMBER).optionally(WHOLE),
            function("trunc truncate", call -> round(call, RoundingMode.DOWN), NUMBER)
                    .optionally(WHOLE),
            function("floor", call -> round(call, RoundingMode.FLOOR), NUMBER),
            function("ceil ceiling", call -> round(call, RoundingMode.CEILING), NUMBER),
            function(
                    "mod",
                    call -> ArithmeticNodes.of(
                            ArithmeticOperator.REMAINDER, call.argument(0), call.argument(1), call.offset()),
                    NUMBER,
                    NUMBER),
            function("power pow", call -> real(call, StrictMath::pow), DOUBLE, DOUBLE),
            function("sqrt", call -> real(call, (x, unused) -> StrictMath.sqrt(x)), DOUBLE),
            function("exp", call -> real(call, (x, unused) -> StrictMath.exp(x)), DOUBLE),
            function("ln", call -> real(call, (x, unused) -> StrictMath.log(x)), DOUBLE),
            function("log10", call -> real(call, (x, unused) -> StrictMath.log10(x)), DOUBLE));

    /** No number has a digit further than this from its point. */
    private static final int FURTHEST_PLACE = 400;

    private NumberFunctions() {}

    private static TypedNode sign(BoundCall call) {
        return call.argument(0).isFraction()
                ? call.ofFraction(Type.INT, (fractions, rows) -> fractions.signs())
                : call.total(Type.INT, (in, row, out) -> out.putLong(sign(in[0], row)));
    }

    private static int sign(Column numbers, int row) {
        // A double's bits have its sign too, as it is never negative zero.
        return numbers.isWide(row) ? numbers.getUnscaled(row).signum() : Long.signum(numbers.getLong(row));
    }

    private static TypedNode abs(BoundCall call) {
        Type type = call.type(0);
        if (type.equals(Type.DOUBLE)) {
            return call.total(type, (in, row, out) -> out.appendDouble(Math.abs(in[0].getDouble(row))));
        }
        TypedNode result =
                call.strict(type.isInteger() ? Type.BIGINT : type, type.equals(Type.BIGINT), (in, row, out) -> {
                    if (in[0].isWide(row) || in[0].getLong(row) == Long.MIN_VALUE) {
                        out.appendDecimal(in[0].getDecimal(row).abs());
                    } else {
                        out.putLong(Math.abs(in[0].getLong(row)));
                    }
                });
        TypedNode number = call.argument(0);
        return number.isFraction()
                ? result.withFraction(rows -> number.fractions(rows).abs())
                : result;
    }

    private static TypedNode round(BoundCall call, RoundingMode rounding) {
        Type type = call.type(0);
        if (type.equals(Type.DOUBLE)) {
            // A double is rounded as it prints, so 2.675 rounds up although the nearest double is a little less.
            return call.strict(
                    type,
                    call.has(1),
                    (in, row, out) -> out.appendDouble(
                            Double.parseDouble(rounded(BigDecimal.valueOf(in[0].getDouble(row)), in, row, rounding)
                                    .toString())));
        }
        long places = !call.has(1)
                ? 0
                : call.argument(1).hasValue() ? call.argument(1).value().getLong(0) : -1;
        boolean fraction = call.argument(0).isFraction();
        if (places >= type.scale()) {
            boolean roundedAlready = !fraction || (places == type.scale() && rounding == RoundingMode.HALF_UP);
            return roundedAlready
                    ? call.total(type, (in, row, out) -> out.put(in[0], row))
                    : roundFraction(call, type, false, rounding);
        }
        int wholeDigits = type.wholeDigits() + (rounding == RoundingMode.DOWN ? 0 : 1);
        if (places >= 0) {
            Type result = TypeRules.decimal(wholeDigits, (int) places);
            return fraction
                    ? call.ofFraction(result, (fractions, rows) -> fractions.toColumn(result, rounding, rows))
                    : call.total(result, (in, row, out) -> UnscaledMath.rescale(in[0], row, rounding, out));
        }
        // What remains is rounding to tens or more, or to places that differ from row to row.
        Type result = type.isInteger()
                ? Type.BIGINT
                : TypeRules.decimal(wholeDigits, call.argument(1).hasValue() ? 0 : type.scale());
        return fraction
                ? roundFraction(call, result, true, rounding)
                : call.partial(
                        result, (in, row, out) -> out.appendDecimal(rounded(in[0].getDecimal(row), in, row, rounding)));
    }

    /**
     * Rounds a fraction to places that need not be those of the result's type. Any places beyond the type's are kept
     * for the rest of the expression.
     */
    private static TypedNode roundFraction(BoundCall call, Type type, boolean canFail, RoundingMode rounding) {
        return call.written(TypedNode.ofFractions(type, canFail, call.arguments(), rows -> {
            FractionColumn values = call.argument(0).fractions(rows);
            Column places = call.argument(1).evaluate(rows);
            return values.map(row -> places.isNull(row)
                    ? null
                    : BigFraction.of(values.get(row).round(withinReach(places.getLong(row)), rounding)));
        }));
    }

    private static int withinReach(long places) {
        return (int) Math.max(-FURTHEST_PLACE, Math.min(places, FURTHEST_PLACE));
    }

    private static BigDecimal rounded(BigDecimal value, Column[] in, int row, RoundingMode rounding) {
        long places = in.length > 1 ? Math.max(in[1].getLong(row), -FURTHEST_PLACE) : 0;
        return places >= value.scale() ? value : value.setScale((int) places, rounding);
    }

    private static TypedNode real(BoundCall call, DoubleBinaryOperator function) {
        return call.partial(Type.DOUBLE, (in, row, out) -> {
            double first = in[0].getDouble(row);
            double last = in[in.length - 1].getDouble(row);
            double result = function.applyAsDouble(first, last);
            if (!Double.isFinite(result)) {
                throw new BadValueException(
                        call.name() + "(" + first + (in.length > 1 ? ", " + last : "") + ") is not a finite number");
            }
            out.appendDouble(result);
        });
    }
}
