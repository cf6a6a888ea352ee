package dev.freshet.engine.expr;

import dev.freshet.records.type.Type;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;

/** Changes of type: those that SQL makes unasked, and {@code cast}. */
final class Coercion {
    private Coercion() {}

    static Node cast(Node value, Type type, boolean orNull, ZoneId zone, int offset) {
        Sql sql = Sql.atom((orNull ? "try_cast(" : "cast(") + value.sql().text() + " as " + type + ")");
        Conversion conversion = new Conversion(value.type(), type, zone, Conversion.Mode.CAST);
        if (!conversion.exists() && !value.isUntyped()) {
            throw new ExpressionException(offset, "cannot cast " + value.described() + " to " + type);
        }
        Node result = orNull && conversion.canFail() ? converted(value, type, zone, true) : to(type, value, zone);
        return result.rounded().written(sql, offset);
    }

    /** The value under another type, with the same text. A fraction stays one under any exact type. */
    static Node to(Type type, Node value, ZoneId zone) {
        if (value.type().equals(type)) {
            return value;
        }
        Node result = converted(value, type, zone, false).written(value.sql(), value.offset());
        return value.isFraction() && type.isExactNumber() ? result.withFraction(value::fractions) : result;
    }

    private static Node converted(Node value, Type type, ZoneId zone, boolean orNull) {
        Conversion conversion = new Conversion(value.type(), type, zone, Conversion.Mode.CAST);
        // Text shows a fraction as its own type has it, and with the same places it is rounded the same.
        boolean fromFraction = value.isFraction()
                && !type.isText()
                && !(type.isExactNumber() && type.scale() == value.type().scale());
        Node.Evaluator evaluator = rows -> {
            Failures failures = orNull ? Failures.IGNORED : rows;
            return fromFraction
                    ? value.fractions(rows).toColumn(type, RoundingMode.HALF_UP, failures)
                    : conversion.apply(value.evaluate(rows), failures);
        };
        Node result =
                Node.of(type, orNull || value.nullable(), !orNull && conversion.canFail(), List.of(value), evaluator);
        return fromFraction ? result.carryingQuotient() : result;
    }

    /** What a literal means beside a value of the given type: NULL takes that type, and text may be a time or JSON. */
    static Node beside(Type type, Node node, ZoneId zone) {
        if (node.isUntyped()) {
            return Node.literal(type, null, node.offset());
        }
        boolean quoted = node.hasValue() && node.type().isText();
        if (quoted && type.equals(Type.JSON)) {
            return Literals.typed(node.value().getString(0), type, zone, node.offset());
        }
        return quoted && type.isTemporal() ? Literals.time(node.value().getString(0), type, zone, node.offset()) : node;
    }

    /** Two sides that {@link Ordering} can compare. Exact numbers keep their types, as no third may hold both. */
    static List<Node> comparable(Node left, Node right, ZoneId zone, int offset) {
        Node b = beside(left.type(), right, zone);
        Node a = beside(b.type(), left, zone);
        Type type = Types.common(a.type(), b.type())
                .orElseThrow(() -> new ExpressionException(
                        offset, "cannot compare " + a.described() + " with " + b.described() + "; cast one of them"));
        return type.isExactNumber() || type.isText() ? List.of(a, b) : List.of(to(type, a, zone), to(type, b, zone));
    }

    /** The nodes under one type, as the results of a {@code case} must be. */
    static List<Node> unify(List<Node> nodes, String user, ZoneId zone) {
        List<Node> typed = nodes.stream().filter(node -> !node.isUntyped()).toList();
        Type lead = typed.stream()
                .map(Node::type)
                .min(Comparator.comparing(Type::isText))
                .orElse(Type.TEXT);
        List<Node> read = nodes.stream().map(node -> beside(lead, node, zone)).toList();
        boolean decimals = read.stream().anyMatch(node -> node.type().kind() == Type.Kind.DECIMAL);
        Type common = null;
        for (Node node : read) {
            if (!node.isUntyped()) {
                Type own = decimals ? narrowest(node) : node.type();
                Type others = common == null ? own : common;
                common = Types.common(others, own)
                        .orElseThrow(() -> node.error(
                                user + " cannot mix " + others + " with " + node.described() + "; cast one of them"));
            }
        }
        Type type = common == null ? lead : common;
        return read.stream().map(node -> to(type, node, zone)).toList();
    }

    /** A node's type; but a whole constant counts only for its digits, so that {@code 1 - rate} stays narrow. */
    static Type narrowest(Node node) {
        return node.type().isInteger() && node.hasValue()
                ? Type.decimal(node.value().getDecimal(0).precision(), 0)
                : node.type();
    }
}
