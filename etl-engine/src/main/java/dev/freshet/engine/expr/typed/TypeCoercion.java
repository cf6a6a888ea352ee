package dev.freshet.engine.expr.typed;

import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.vector.FailureSink;
import dev.freshet.engine.expr.vector.TypeConversion;
import dev.freshet.engine.expr.vector.TypeRules;
import dev.freshet.engine.expr.vector.ValueOrdering;
import dev.freshet.records.type.Type;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;

/** Changes the types of nodes, both implicitly and for {@code cast}. */
public final class TypeCoercion {
    private TypeCoercion() {}

    public static TypedNode cast(TypedNode value, Type type, boolean orNull, ZoneId zone, int offset) {
        CanonicalSql sql =
                CanonicalSql.atom((orNull ? "try_cast(" : "cast(") + value.sql().text() + " as " + type + ")");
        TypeConversion conversion = new TypeConversion(value.type(), type, zone, TypeConversion.Mode.CAST);
        if (!conversion.exists() && !value.isUntyped()) {
            throw new ExpressionException(offset, "cannot cast " + value.described() + " to " + type);
        }
        TypedNode result = orNull && conversion.canFail() ? converted(value, type, zone, true) : to(type, value, zone);
        return result.rounded().written(sql, offset);
    }

    /** The value under another type, with the same text. A fraction stays one under any exact type. */
    public static TypedNode to(Type type, TypedNode value, ZoneId zone) {
        if (value.type().equals(type)) {
            return value;
        }
        TypedNode result = converted(value, type, zone, false).written(value.sql(), value.offset());
        return value.isFraction() && type.isExactNumber() ? result.withFraction(value::fractions) : result;
    }

    private static TypedNode converted(TypedNode value, Type type, ZoneId zone, boolean orNull) {
        TypeConversion conversion = new TypeConversion(value.type(), type, zone, TypeConversion.Mode.CAST);
        // Text shows a fraction as its own type has it, and with the same places it is rounded the same.
        boolean fromFraction = value.isFraction()
                && !type.isText()
                && !(type.isExactNumber() && type.scale() == value.type().scale());
        TypedNode.Evaluator evaluator = rows -> {
            FailureSink failures = orNull ? FailureSink.IGNORED : rows;
            return fromFraction
                    ? value.fractions(rows).toColumn(type, RoundingMode.HALF_UP, failures)
                    : conversion.apply(value.evaluate(rows), failures);
        };
        TypedNode result = TypedNode.of(
                type, orNull || value.nullable(), !orNull && conversion.canFail(), List.of(value), evaluator);
        return fromFraction ? result.carryingQuotient() : result;
    }

    /**
     * Reads a literal that stands beside a value of the given type. NULL takes that type, and text may be read as a
     * time or as JSON.
     */
    public static TypedNode beside(Type type, TypedNode node, ZoneId zone) {
        if (node.isUntyped()) {
            return TypedNode.literal(type, null, node.offset());
        }
        boolean quoted = node.hasValue() && node.type().isText();
        if (quoted && type.equals(Type.JSON)) {
            return LiteralNodes.typed(node.value().getString(0), type, zone, node.offset());
        }
        return quoted && type.isTemporal()
                ? LiteralNodes.time(node.value().getString(0), type, zone, node.offset())
                : node;
    }

    /** Two sides that {@link ValueOrdering} can compare. Exact numbers keep their types, as no third may hold both. */
    public static List<TypedNode> comparable(TypedNode left, TypedNode right, ZoneId zone, int offset) {
        TypedNode b = beside(left.type(), right, zone);
        TypedNode a = beside(b.type(), left, zone);
        Type type = TypeRules.common(a.type(), b.type())
                .orElseThrow(() -> new ExpressionException(
                        offset, "cannot compare " + a.described() + " with " + b.described() + "; cast one of them"));
        return type.isExactNumber() || type.isText() ? List.of(a, b) : List.of(to(type, a, zone), to(type, b, zone));
    }

    /** The nodes under one type, as the results of a {@code case} must be. */
    public static List<TypedNode> unify(List<TypedNode> nodes, String user, ZoneId zone) {
        List<TypedNode> typed = nodes.stream().filter(node -> !node.isUntyped()).toList();
        Type lead = typed.stream()
                .map(TypedNode::type)
                .min(Comparator.comparing(Type::isText))
                .orElse(Type.TEXT);
        List<TypedNode> read =
                nodes.stream().map(node -> beside(lead, node, zone)).toList();
        boolean decimals = read.stream().anyMatch(node -> node.type().kind() == Type.Kind.DECIMAL);
        Type common = null;
        for (TypedNode node : read) {
            if (!node.isUntyped()) {
                Type own = decimals ? narrowest(node) : node.type();
                Type others = common == null ? own : common;
                common = TypeRules.common(others, own)
                        .orElseThrow(() -> node.error(
                                user + " cannot mix " + others + " with " + node.described() + "; cast one of them"));
            }
        }
        Type type = common == null ? lead : common;
        return read.stream().map(node -> to(type, node, zone)).toList();
    }

    /** A node's type; but a whole constant counts only for its digits, so that {@code 1 - rate} stays narrow. */
    static Type narrowest(TypedNode node) {
        return node.type().isInteger() && node.hasValue()
                ? Type.decimal(node.value().getDecimal(0).precision(), 0)
                : node.type();
    }
}
