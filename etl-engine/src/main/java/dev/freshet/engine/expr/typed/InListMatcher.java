package dev.freshet.engine.expr.typed;

import dev.freshet.engine.expr.vector.FailureSink;
import dev.freshet.engine.expr.vector.NullMasks;
import dev.freshet.engine.expr.vector.RowFunction;
import dev.freshet.engine.expr.vector.TypeConversion;
import dev.freshet.engine.expr.vector.ValueOrdering;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.Type;
import java.math.BigInteger;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The test {@code value in (a, b, c)}. A list of constants is sorted once and then searched. */
public final class InListMatcher {
    /** The members in order, where they have a variable width. */
    private final Column sortedBytes;
    /** The members in order, where they are longs. */
    private final long[] sortedLongs;

    private final Set<BigInteger> wideDecimals = new HashSet<>();
    private final boolean listHasNull;

    private InListMatcher(Type type, List<TypedNode> constants) {
        listHasNull = constants.stream().anyMatch(TypedNode::nullable);
        // A member that the value's type cannot hold equals no value, and is dropped.
        List<Column> members = constants.stream()
                .map(member -> new TypeConversion(member.type(), type, ZoneOffset.UTC, TypeConversion.Mode.LOSSLESS)
                        .apply(member.value(), FailureSink.IGNORED))
                .filter(member -> !member.isNull(0))
                .toList();
        ColumnBuilder sorted = new ColumnBuilder(type, members.size());
        if (type.isVariableWidth()) {
            members.stream()
                    .sorted((a, b) -> ValueOrdering.compareBytes(a, 0, b, 0))
                    .forEach(member -> sorted.put(member, 0));
        }
        sortedBytes = sorted.build();
        sortedLongs = members.stream()
                .filter(member -> !type.isVariableWidth() && !member.isWide(0))
                .mapToLong(member -> member.getLong(0))
                .sorted()
                .toArray();
        members.stream().filter(member -> member.isWide(0)).forEach(member -> wideDecimals.add(member.getUnscaled(0)));
    }

    public static TypedNode of(TypedNode value, List<TypedNode> list, ZoneId zone, int offset) {
        List<TypedNode> members = list.stream()
                .map(member -> TypeCoercion.beside(value.type(), member, zone))
                .toList();
        List<TypedNode> constants = new ArrayList<>();
        for (TypedNode member : members) {
            List<TypedNode> sides = TypeCoercion.comparable(value, member, zone, member.offset());
            if (sides.get(0).type().equals(value.type())
                    && sides.get(1).isConstant()
                    && sides.stream().noneMatch(TypedNode::isFraction)) {
                constants.add(sides.get(1));
            }
        }
        TypedNode test =
                constants.size() == members.size() ? search(value, constants) : compareEach(value, members, zone);
        return test.written(CanonicalSql.test(value, "in " + CanonicalSql.list(members)), offset);
    }

    private static TypedNode search(TypedNode value, List<TypedNode> constants) {
        InListMatcher set = new InListMatcher(value.type(), constants);
        boolean nullable = value.nullable() || set.listHasNull;
        return TypedNode.of(Type.BOOLEAN, nullable, false, List.of(value), rows -> set.test(value.evaluate(rows)));
    }

    private static TypedNode compareEach(TypedNode value, List<TypedNode> members, ZoneId zone) {
        return value.shared(subject -> LogicalOperator.OR.of(members.stream()
                .map(member -> ComparisonOperator.EQUAL.of(subject, member, zone, member.offset()))
                .toList()));
    }

    private Column test(Column values) {
        long[] found = new long[values.size()];
        if (values.type().isVariableWidth()) {
            for (int row = 0; row < found.length; row++) {
                found[row] = containsBytes(values, row) ? 1 : 0;
            }
        } else {
            for (int row = 0; row < found.length; row++) {
                boolean member = values.isWide(row)
                        ? wideDecimals.contains(values.getUnscaled(row))
                        : Arrays.binarySearch(sortedLongs, values.getLong(row)) >= 0;
                found[row] = member ? 1 : 0;
            }
        }
        Column answers = NullMasks.propagate(Type.BOOLEAN, found, values);
        return listHasNull ? unknownUnlessTrue(answers) : answers;
    }

    private boolean containsBytes(Column values, int row) {
        int low = 0;
        int high = sortedBytes.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = ValueOrdering.compareBytes(values, row, sortedBytes, middle);
            if (order == 0) {
                return true;
            } else if (order > 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return false;
    }

    private static Column unknownUnlessTrue(Column answers) {
        RowFunction keepTrue = (in, row, out) -> {
            if (answers.getBoolean(row)) {
                out.putLong(1);
            } else {
                out.appendNull();
            }
        };
        return keepTrue.strictly(Type.BOOLEAN, FailureSink.IGNORED, answers);
    }
}
