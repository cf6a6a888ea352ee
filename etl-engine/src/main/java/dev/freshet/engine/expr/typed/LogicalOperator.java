package dev.freshet.engine.expr.typed;

import dev.freshet.engine.expr.typed.CanonicalSql.Precedence;
import dev.freshet.engine.expr.vector.NullMasks;
import dev.freshet.engine.expr.vector.RowSelection;
import dev.freshet.records.pack.Bits;
import dev.freshet.records.pack.Column;
import dev.freshet.records.type.Type;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;

/** SQL's logic of true, false and NULL. An operand that can fail sees only the rows that those before it left open. */
public enum LogicalOperator {
    AND(Precedence.AND, 0),
    OR(Precedence.OR, 1);

    private final Precedence precedence;
    /** The value of an operand that settles the answer. */
    private final long decisive;

    LogicalOperator(Precedence precedence, long decisive) {
        this.precedence = precedence;
        this.decisive = decisive;
    }

    public static TypedNode condition(TypedNode node, String user) {
        return ParameterType.BOOLEAN.accept(node, user, ZoneOffset.UTC);
    }

    public static TypedNode not(TypedNode operand, int offset) {
        TypedNode condition = condition(operand, "not");
        TypedNode.Evaluator evaluator = rows -> {
            Column in = condition.evaluate(rows);
            long[] values = new long[in.size()];
            for (int row = 0; row < values.length; row++) {
                values[row] = in.getLong(row) ^ 1;
            }
            return NullMasks.propagate(Type.BOOLEAN, values, in);
        };
        return TypedNode.strict(Type.BOOLEAN, false, List.of(condition), evaluator)
                .written(operand.sql().not(), offset);
    }

    public static TypedNode isNull(TypedNode operand, int offset) {
        TypedNode.Evaluator evaluator = rows -> {
            Column in = operand.evaluate(rows);
            long[] values = new long[in.size()];
            for (int row = 0; row < values.length; row++) {
                values[row] = in.isNull(row) ? 1 : 0;
            }
            return Column.ofLongs(Type.BOOLEAN, values, null);
        };
        return TypedNode.of(Type.BOOLEAN, false, false, List.of(operand), evaluator)
                .written(CanonicalSql.is(operand, "null"), offset);
    }

    public static TypedNode is(TypedNode operand, boolean truth, int offset) {
        TypedNode wanted = TypedNode.literal(Type.BOOLEAN, truth, offset);
        TypedNode distinct =
                ComparisonOperator.isDistinct(condition(operand, "is " + truth), wanted, ZoneOffset.UTC, offset);
        return not(distinct, offset).written(CanonicalSql.is(operand, String.valueOf(truth)), offset);
    }

    public TypedNode of(TypedNode left, TypedNode right, int offset) {
        String word = name().toLowerCase(Locale.ROOT);
        return of(List.of(condition(left, word), condition(right, word)))
                .written(CanonicalSql.infix(left, word, right, precedence), offset);
    }

    public TypedNode of(List<TypedNode> conditions) {
        boolean nullable = conditions.stream().anyMatch(TypedNode::nullable);
        return TypedNode.of(Type.BOOLEAN, nullable, false, conditions, rows -> {
            Column result = conditions.get(0).evaluate(rows);
            for (TypedNode next : conditions.subList(1, conditions.size())) {
                result = combine(result, next.canFail() ? whereOpen(result, next, rows) : next.evaluate(rows));
            }
            return result;
        });
    }

    /** The next operand's values in the rows that are not yet settled, and any value in the others. */
    private Column whereOpen(Column soFar, TypedNode next, RowSelection rows) {
        int[] open = new int[soFar.size()];
        int[] places = new int[soFar.size()];
        int count = 0;
        for (int row = 0; row < open.length; row++) {
            if (!settles(soFar, row)) {
                places[row] = count;
                open[count++] = row;
            }
        }
        return count == 0 ? soFar : next.evaluate(rows.select(open, count)).select(places);
    }

    private Column combine(Column left, Column right) {
        long[] values = new long[left.size()];
        for (int row = 0; row < values.length; row++) {
            long a = left.getLong(row);
            long b = right.getLong(row);
            values[row] = this == AND ? a & b : a | b;
        }
        // A NULL reads as false, so the values are right already; but the answer is NULL only where nothing settled it.
        long[] nulls = NullMasks.inAny(left, right);
        for (int row = 0; nulls != null && row < values.length; row++) {
            if (Bits.get(nulls, row) && (settles(left, row) || settles(right, row))) {
                nulls[row / Long.SIZE] ^= 1L << row;
            }
        }
        return Column.ofLongs(Type.BOOLEAN, values, nulls);
    }

    private boolean settles(Column operand, int row) {
        return operand.getLong(row) == decisive && !operand.isNull(row);
    }
}
