package dev.freshet.engine.expr;

import dev.freshet.records.Messages;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** So many units of time. It is not a value: it can only be added to a date or a time, or taken from one. */
record Interval(Node amount, Unit unit) {
    private static final Pattern PART = Pattern.compile("\\G\\s*([+-]?[0-9]+)\\s*([a-zA-Z]+)\\s*");

    /** The form {@code interval n day}, where the amount may be in quotes. */
    static Interval of(Node amount, Unit unit) {
        String quoted = amount.hasValue() && amount.type().isText()
                ? amount.value().getString(0).strip()
                : "";
        Node number = quoted.matches("[+-]?[0-9]+") ? Literals.number(quoted, amount.offset()) : amount;
        return new Interval(Parameter.WHOLE.accept(number, "interval", ZoneOffset.UTC), unit);
    }

    /** The form {@code interval '1 day 12 hours'}. */
    static List<Interval> parse(SyntaxNode.Literal text) {
        List<Interval> parts = new ArrayList<>();
        int end = -1;
        for (Matcher part = PART.matcher(text.text());
                parts.size() < Unit.values().length && part.find();
                end = part.end()) {
            parts.add(new Interval(
                    Literals.number(part.group(1), text.offset()), Parameter.unit(part.group(2), text.offset())));
        }
        if (end != text.text().length()) {
            throw new ExpressionException(
                    text.offset(),
                    Messages.quote(text.text()) + " is not an interval such as '3 days' or '1 hour 30 minutes'");
        }
        return parts;
    }

    static Node shift(Node time, List<Interval> parts, boolean backwards, ZoneId zone, int offset) {
        Node shifted = Parameter.TIME.accept(time, "interval", zone);
        for (Interval part : parts) {
            Node unit = Node.literal(Type.TEXT, part.unit.toString(), offset);
            Node amount = backwards ? Arithmetic.negate(part.amount, offset) : part.amount;
            shifted = Functions.call("date_add", zone, offset, unit, amount, shifted);
        }
        return shifted;
    }

    /** {@code +} and {@code -} on dates, which count in days. */
    static Node inDays(ArithmeticOperator operator, Node left, Node right, ZoneId zone, int offset) {
        boolean backwards = operator == ArithmeticOperator.SUBTRACT;
        if (!backwards && !left.type().isTemporal()) {
            return inDays(operator, right, left, zone, offset);
        }
        Node b = right.isUntyped() ? right : Coercion.beside(left.type(), right, zone);
        Node a = Coercion.beside(b.type(), left, zone);
        if (a.type().equals(Type.DATE) && b.type().equals(Type.DATE) && backwards) {
            return Functions.call("date_diff", zone, offset, Node.literal(Type.TEXT, "day", offset), b, a);
        } else if (a.type().equals(Type.DATE) && (b.type().isNumber() || b.isUntyped())) {
            return shift(a, List.of(new Interval(b, Unit.DAY)), backwards, zone, offset);
        }
        throw new ExpressionException(
                offset,
                b.type().isTemporal() && backwards
                        ? "say in which unit to subtract these, as in date_diff('second', earlier, later)"
                        : "a time is moved by an interval, as in sold_at + interval 1 hour");
    }
}
