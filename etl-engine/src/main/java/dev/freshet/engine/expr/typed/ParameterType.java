package dev.freshet.engine.expr.typed;

import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.vector.CalendarUnit;
import dev.freshet.records.Messages;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/** What a function or an operator accepts as one argument. */
public enum ParameterType {
    ANY("a value"),
    BOOLEAN("a condition"),
    NUMBER("a number"),
    /** Any number, which arrives as a double. */
    DOUBLE("a number"),
    /** It arrives as a long. */
    WHOLE("a whole number"),
    TEXT("text"),
    TEXT_OR_BYTES("text or bytes"),
    /** JSON or text, which arrives as JSON. */
    JSON("JSON"),
    /** Any value, which arrives as text. */
    PRINTED("a value"),
    CONSTANT_TEXT("text in quotes"),
    /** It arrives as constant text. */
    UNIT("a unit such as 'day'"),
    /** A date, a timestamp or an instant. */
    TIME("a date or a time");

    private final String description;

    ParameterType(String description) {
        this.description = description;
    }

    /** The argument in the form that the function reads. */
    public TypedNode accept(TypedNode argument, String function, ZoneId zone) {
        TypedNode node = this == ANY ? argument : TypeCoercion.beside(typeOfLiterals(), argument, zone);
        if (!admits(node)) {
            throw node.error(Messages.quote(function) + " needs " + description + ", not " + node.described());
        }
        return switch (this) {
            case DOUBLE -> TypeCoercion.to(Type.DOUBLE, node, zone);
            case WHOLE -> node.type().isInteger() ? node : TypeCoercion.to(Type.BIGINT, node, zone);
            case PRINTED -> node.type().isText() ? node : TypeCoercion.to(Type.TEXT, node, zone);
            case JSON -> TypeCoercion.to(Type.JSON, node, zone);
            case UNIT -> TypedNode.literal(Type.TEXT, unit(node).toString(), node.offset());
            default -> node;
        };
    }

    public static CalendarUnit unit(TypedNode constantText) {
        return unit(constantText.value().getString(0), constantText.offset());
    }

    public static CalendarUnit unit(String name, int offset) {
        List<String> names =
                Stream.of(CalendarUnit.values()).map(CalendarUnit::toString).toList();
        return CalendarUnit.named(name)
                .orElseThrow(() -> new ExpressionException(
                        offset, "no unit of time " + Messages.quote(name) + Messages.suggestion(name, names)));
    }

    private Type typeOfLiterals() {
        return switch (this) {
            case BOOLEAN -> Type.BOOLEAN;
            case NUMBER, DOUBLE, WHOLE -> Type.INT;
            case TIME -> Type.DATE;
            case JSON -> Type.JSON;
            default -> Type.TEXT;
        };
    }

    private boolean admits(TypedNode node) {
        Type type = node.type();
        return switch (this) {
            case ANY, PRINTED -> true;
            case BOOLEAN -> type.equals(Type.BOOLEAN);
            case NUMBER, DOUBLE -> type.isNumber();
            case WHOLE -> type.isExactNumber() && type.scale() == 0;
            case TEXT -> type.isText();
            case TEXT_OR_BYTES -> type.isText() || type.equals(Type.BYTES);
            case CONSTANT_TEXT, UNIT -> type.isText() && node.hasValue();
            case JSON -> type.isTextOrJson();
            case TIME -> type.isTemporal();
        };
    }
}
