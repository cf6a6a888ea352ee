package dev.freshet.engine.expr;

import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.vector.TypeRules;
import dev.freshet.pipeline.Quotients;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate, such as {@code sum(price * shares)}.
 *
 * @param argument null in {@code count(*)}
 * @param residue where quotients are summed or averaged, gives what rounding took from each argument, so that only the
 *     result is rounded; otherwise null
 */
public record AggregateCall(
        Function function,
        boolean distinct,
        @Nullable Expression argument,
        @Nullable Expression residue) {
    /** The aggregate functions. */
    public enum Function {
        COUNT,
        SUM,
        AVG,
        MIN,
        MAX;

        static Optional<Function> named(String name) {
            return Arrays.stream(values())
                    .filter(function -> function.toString().equals(name))
                    .findAny();
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * Reads and checks an aggregate.
     *
     * @throws ExpressionException if it is not one valid aggregate over {@code input}
     */
    public static AggregateCall compile(String sql, Schema input, ZoneId zone) {
        return new ExpressionCompiler(zone, Quotients.EXACT).aggregate(sql, input);
    }

    public Type type() {
        if (argument == null) {
            return Type.BIGINT;
        }
        Type input = argument.type();
        return switch (function) {
            case COUNT -> Type.BIGINT;
            case MIN, MAX -> input;
            case SUM -> input.isExactNumber() ? Type.decimal(Type.MAX_DECIMAL_DIGITS, input.scale()) : input;
            case AVG ->
                input.isExactNumber()
                        ? TypeRules.decimal(input.wholeDigits(), Math.max(TypeRules.QUOTIENT_PLACES, input.scale()))
                        : input;
        };
    }

    boolean carriesQuotient() {
        return residue != null || (argument != null && argument.carriesQuotient());
    }

    /** The canonical text, with whatever else decides its values. */
    public String meaning() {
        return ExpressionCompiler.qualified(toString(), carriesQuotient());
    }

    /** The canonical text, as {@link Expression#toString} describes it. */
    @Override
    public String toString() {
        return function + "(" + (distinct ? "distinct " : "") + (argument == null ? "*" : argument) + ")";
    }
}
