package dev.freshet.engine.expr;

import dev.freshet.records.pack.Column;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** The operators that compare two values. */
enum Comparison {
    EQUAL("=", 0b010),
    NOT_EQUAL("<>", 0b101),
    LESS("<", 0b001),
    LESS_OR_EQUAL("<=", 0b011),
    GREATER(">", 0b100),
    GREATER_OR_EQUAL(">=", 0b110);

    private final String symbol;
    /** Whether it holds when the left side is greater, equal and less: one bit each. */
    private final int outcomes;

    Comparison(String symbol, int outcomes) {
        this.symbol = symbol;
        this.outcomes = outcomes;
    }

    static Optional<Comparison> written(String symbol) {
        return Arrays.stream(values())
                .filter(comparison -> comparison.symbol.equals(symbol))
                .findAny();
    }

    static Node between(Node value, Node low, Node high, ZoneId zone, int offset) {
        Node from = Coercion.beside(value.type(), low, zone);
        Node to = Coercion.beside(value.type(), high, zone);
        return value.shared(subject -> Logic.AND.of(List.of(
                        GREATER_OR_EQUAL.of(subject, from, zone, offset), LESS_OR_EQUAL.of(subject, to, zone, offset))))
                .written(Sql.test(value, "between " + Sql.operand(from) + " and " + Sql.operand(to)), offset);
    }

    static Node isDistinct(Node left, Node right, ZoneId zone, int offset) {
        List<Node> sides = Coercion.comparable(left, right, zone, offset);
        BinaryOperator<Column> test = (a, b) -> {
            long[] distinct = Ordering.differ(a, b);
            for (int row = 0; row < distinct.length; row++) {
                distinct[row] = a.isNull(row) != b.isNull(row) || (!a.isNull(row) && distinct[row] != 0) ? 1 : 0;
            }
            return Column.ofLongs(Type.BOOLEAN, distinct, null);
        };
        return comparing(sides.get(0), sides.get(1), false, test)
                .written(Sql.is(sides.get(0), "distinct from " + Sql.operand(sides.get(1))), offset);
    }

    public Node of(Node left, Node right, ZoneId zone, int offset) {
        List<Node> sides = Coercion.comparable(left, right, zone, offset);
        Node a = sides.get(0);
        Node b = sides.get(1);
        return comparing(a, b, a.nullable() || b.nullable(), this::apply).written(Sql.comparison(a, symbol, b), offset);
    }

    private static Node comparing(Node a, Node b, boolean nullable, BinaryOperator<Column> test) {
        List<Node> sides = List.of(a, b);
        if (!a.isFraction() && !b.isFraction()) {
            return Node.of(
                    Type.BOOLEAN, nullable, false, sides, rows -> test.apply(a.evaluate(rows), b.evaluate(rows)));
        }
        Node.Evaluator byRank = rows -> {
            Column[] ranks = a.fractions(rows).ranks(b.fractions(rows));
            return test.apply(ranks[0], ranks[1]);
        };
        return Node.of(Type.BOOLEAN, nullable, false, sides, byRank).carryingQuotient();
    }

    Column apply(Column left, Column right) {
        long[] values =
                this == EQUAL || this == NOT_EQUAL ? Ordering.differ(left, right) : Ordering.compare(left, right);
        for (int row = 0; row < values.length; row++) {
            values[row] = (outcomes >> (int) (values[row] + 1)) & 1;
        }
        return Nulls.propagate(Type.BOOLEAN, values, left, right);
    }
}
