package dev.freshet.engine.expr;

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
final class Membership {
    /** The members in order, where they have a variable width. */
    private final Column sortedBytes;
    /** The members in order, where they are longs. */
    private final long[] sortedLongs;

    private final Set<BigInteger> wideDecimals = new HashSet<>();
    private final boolean listHasNull;

    private Membership(Type type, List<Node> constants) {
        listHasNull = constants.stream().anyMatch(Node::nullable);
        // A member that the value's type cannot hold equals no value, and is dropped.
        List<Column> members = constants.stream()
                .map(member -> new Conversion(member.type(), type, ZoneOffset.UTC, Conversion.Mode.LOSSLESS)
                        .apply(member.value(), Failures.IGNORED))
                .filter(member -> !member.isNull(0))
                .toList();
        ColumnBuilder sorted = new ColumnBuilder(type, members.size());
        if (type.isVariableWidth()) {
            members.stream()
                    .sorted((a, b) -> Ordering.compareBytes(a, 0, b, 0))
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

    public static Node of(Node value, List<Node> list, ZoneId zone, int offset) {
        List<Node> members = list.stream()
                .map(member -> Coercion.beside(value.type(), member, zone))
                .toList();
        List<Node> constants = new ArrayList<>();
        for (Node member : members) {
            List<Node> sides = Coercion.comparable(value, member, zone, member.offset());
            if (sides.get(0).type().equals(value.type())
                    && sides.get(1).isConstant()
                    && sides.stream().noneMatch(Node::isFraction)) {
                constants.add(sides.get(1));
            }
        }
        Node test = constants.size() == members.size() ? search(value, constants) : compareEach(value, members, zone);
        return test.written(Sql.test(value, "in " + Sql.list(members)), offset);
    }

    private static Node search(Node value, List<Node> constants) {
        Membership set = new Membership(value.type(), constants);
        boolean nullable = value.nullable() || set.listHasNull;
        return Node.of(Type.BOOLEAN, nullable, false, List.of(value), rows -> set.test(value.evaluate(rows)));
    }

    private static Node compareEach(Node value, List<Node> members, ZoneId zone) {
        return value.shared(subject -> Logic.OR.of(members.stream()
                .map(member -> Comparison.EQUAL.of(subject, member, zone, member.offset()))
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
        Column answers = Nulls.propagate(Type.BOOLEAN, found, values);
        return listHasNull ? unknownUnlessTrue(answers) : answers;
    }

    private boolean containsBytes(Column values, int row) {
        int low = 0;
        int high = sortedBytes.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = Ordering.compareBytes(values, row, sortedBytes, middle);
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
        return keepTrue.strictly(Type.BOOLEAN, Failures.IGNORED, answers);
    }
}
