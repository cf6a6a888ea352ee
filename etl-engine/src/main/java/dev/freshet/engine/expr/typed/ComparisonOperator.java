package dev.freshet.engine.expr.typed;

import dev.freshet.engine.expr.vector.NullMasks;
import dev.freshet.engine.expr.vector.ValueOrdering;
import dev.freshet.records.pack.Column;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** The operators that compare two values. */
public enum ComparisonOperator {
    EQUAL("=", 0b010),
    NOT_EQUAL("<>", 0b101),
    LESS("<", 0b001),
    LESS_OR_EQUAL("<=", 0b011),
    GREATER(">", 0b100),
    GREATER_OR_EQUAL(">=", 0b110);

    private final String symbol;
    /** Whether it holds when the left side is greater, equal and less: one bit each. */
    private final int outcomes;

    ComparisonOperator(String symbol, int outcomes) {
        this.symbol = symbol;
        this.outcomes = outcomes;
    }

    public static Optional<ComparisonOperator> written(String symbol) {
        return Arrays.stream(values())
                .filter(comparison -> comparison.symbol.equals(symbol))
                .findAny();
    }

    public static TypedNode between(TypedNode value, TypedNode low, TypedNode high, ZoneId zone, int offset) {
        TypedNode from = TypeCoercion.beside(value.type(), low, zone);
        TypedNode to = TypeCoercion.beside(value.type(), high, zone);
        return value.shared(subject -> LogicalOperator.AND.of(List.of(
                        GREATER_OR_EQUAL.of(subject, from, zone, offset), LESS_OR_EQUAL.of(subject, to, zone, offset))))
                .written(
                        CanonicalSql.test(
                                value, "between " + CanonicalSql.operand(from) + " and " + CanonicalSql.operand(to)),
                        offset);
    }

    public static TypedNode isDistinct(TypedNode left, TypedNode right, ZoneId zone, int offset) {
        List<TypedNode> sides = TypeCoercion.comparable(left, right, zone, offset);
        BinaryOperator<Column> test = (a, b) -> {
            long[] distinct = ValueOrdering.differ(a, b);
            for (int row = 0; row < distinct.length; row++) {
                distinct[row] = a.isNull(row) != b.isNull(row) || (!a.isNull(row) && distinct[row] != 0) ? 1 : 0;
            }
            return Column.ofLongs(Type.BOOLEAN, distinct, null);
        };
        return comparing(sides.get(0), sides.get(1), false, test)
                .written(CanonicalSql.is(sides.get(0), "distinct from " + CanonicalSql.operand(sides.get(1))), offset);
    }

    public TypedNode of(TypedNode left, TypedNode right, ZoneId zone, int offset) {
        List<TypedNode> sides = TypeCoercion.comparable(left, right, zone, offset);
        TypedNode a = sides.get(0);
        TypedNode b = sides.get(1);
        return comparing(a, b, a.nullable() || b.nullable(), this::apply)
                .written(CanonicalSql.comparison(a, symbol, b), offset);
    }

    private static TypedNode comparing(TypedNode a, TypedNode b, boolean nullable, BinaryOperator<Column> test) {
        List<TypedNode> sides = List.of(a, b);
        if (!a.isFraction() && !b.isFraction()) {
            return TypedNode.of(
                    Type.BOOLEAN, nullable, false, sides, rows -> test.apply(a.evaluate(rows), b.evaluate(rows)));
        }
        TypedNode.Evaluator byRank = rows -> {
            Column[] ranks = a.fractions(rows).ranks(b.fractions(rows));
            return test.apply(ranks[0], ranks[1]);
        };
        return TypedNode.of(Type.BOOLEAN, nullable, false, sides, byRank).carryingQuotient();
    }

    public Column apply(Column left, Column right) {
        long[] values = this == EQUAL || this == NOT_EQUAL
                ? ValueOrdering.differ(left, right)
                : ValueOrdering.compare(left, right);
        for (int row = 0; row < values.length; row++) {
            values[row] = (outcomes >> (int) (values[row] + 1)) & 1;
        }
        return NullMasks.propagate(Type.BOOLEAN, values, left, right);
    }
}
