package dev.freshet.engine.expr.functions;

import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.syntax.SyntaxNode;
import dev.freshet.engine.expr.typed.ArithmeticNodes;
import dev.freshet.engine.expr.typed.LiteralNodes;
import dev.freshet.engine.expr.typed.ParameterType;
import dev.freshet.engine.expr.typed.TypeCoercion;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.engine.expr.vector.ArithmeticOperator;
import dev.freshet.engine.expr.vector.CalendarUnit;
import dev.freshet.records.Messages;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An amount of one unit of time. It is not a value: it can only be added to a date or a time, or taken from one. */
public record IntervalPart(TypedNode amount, CalendarUnit unit) {
    private static final Pattern PART = Pattern.compile("\\G\\s*([+-]?[0-9]+)\\s*([a-zA-Z]+)\\s*");

    /** The form {@code interval n day}, where the amount may be in quotes. */
    public static IntervalPart of(TypedNode amount, CalendarUnit unit) {
        String quoted = amount.hasValue() && amount.type().isText()
                ? amount.value().getString(0).strip()
                : "";
        TypedNode number = quoted.matches("[+-]?[0-9]+") ? LiteralNodes.number(quoted, amount.offset()) : amount;
        return new IntervalPart(ParameterType.WHOLE.accept(number, "interval", ZoneOffset.UTC), unit);
    }

    /** The form {@code interval '1 day 12 hours'}. */
    public static List<IntervalPart> parse(SyntaxNode.Literal text) {
        List<IntervalPart> parts = new ArrayList<>();
        int end = -1;
        for (Matcher part = PART.matcher(text.text());
                parts.size() < CalendarUnit.values().length && part.find();
                end = part.end()) {
            parts.add(new IntervalPart(
                    LiteralNodes.number(part.group(1), text.offset()),
                    ParameterType.unit(part.group(2), text.offset())));
        }
        if (end != text.text().length()) {
            throw new ExpressionException(
                    text.offset(),
                    Messages.quote(text.text()) + " is not an interval such as '3 days' or '1 hour 30 minutes'");
        }
        return parts;
    }

    public static TypedNode shift(
            TypedNode time, List<IntervalPart> parts, boolean backwards, ZoneId zone, int offset) {
        TypedNode shifted = ParameterType.TIME.accept(time, "interval", zone);
        for (IntervalPart part : parts) {
            TypedNode unit = TypedNode.literal(Type.TEXT, part.unit.toString(), offset);
            TypedNode amount = backwards ? ArithmeticNodes.negate(part.amount, offset) : part.amount;
            shifted = FunctionRegistry.call("date_add", zone, offset, unit, amount, shifted);
        }
        return shifted;
    }

    /** {@code +} and {@code -} on dates, which count in days. */
    public static TypedNode inDays(
            ArithmeticOperator operator, TypedNode left, TypedNode right, ZoneId zone, int offset) {
        boolean backwards = operator == ArithmeticOperator.SUBTRACT;
        if (!backwards && !left.type().isTemporal()) {
            return inDays(operator, right, left, zone, offset);
        }
        TypedNode b = right.isUntyped() ? right : TypeCoercion.beside(left.type(), right, zone);
        TypedNode a = TypeCoercion.beside(b.type(), left, zone);
        if (a.type().equals(Type.DATE) && b.type().equals(Type.DATE) && backwards) {
            return FunctionRegistry.call("date_diff", zone, offset, TypedNode.literal(Type.TEXT, "day", offset), b, a);
        } else if (a.type().equals(Type.DATE) && (b.type().isNumber() || b.isUntyped())) {
            return shift(a, List.of(new IntervalPart(b, CalendarUnit.DAY)), backwards, zone, offset);
        }
        throw new ExpressionException(
                offset,
                b.type().isTemporal() && backwards
                        ? "say in which unit to subtract these, as in date_diff('second', earlier, later)"
                        : "a time is moved by an interval, as in sold_at + interval 1 hour");
    }
}
