package dev.freshet.engine.expr.typed;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.TextFormatter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Canonical SQL text: lower-case words, single spaces, one name for each function, and only the brackets that are
 * needed. Fingerprints of it are stored, so what this class writes must not change.
 *
 * @param negation the text of its opposite, where SQL has a form for that such as {@code not in}
 */
public record CanonicalSql(
        String text, Precedence precedence, @Nullable String negation) {
    /** How tightly text binds, loosest first. */
    public enum Precedence {
        OR,
        AND,
        NOT,
        PREDICATE,
        CONCATENATION,
        SUM,
        PRODUCT,
        SIGN,
        ATOM
    }

    static final CanonicalSql NULL = atom("null");
    static final CanonicalSql UNWRITTEN = atom("");

    private static final Set<String> RESERVED = Set.of(
            "case",
            "when",
            "not",
            "null",
            "true",
            "false",
            "interval",
            "distinct",
            "both",
            "leading",
            "trailing",
            "from");

    public static CanonicalSql atom(String text) {
        return new CanonicalSql(text, Precedence.ATOM, null);
    }

    public static CanonicalSql name(String name) {
        boolean bare = name.matches("[a-z_][a-z0-9_]*") && !RESERVED.contains(name);
        return atom(bare ? name : quoted(name, "\""));
    }

    static CanonicalSql literal(Column value) {
        if (value.isNull(0)) {
            return NULL;
        }
        String text = TextFormatter.format(value, 0);
        return switch (value.type().kind()) {
            case BOOLEAN -> atom(text);
            case INT, BIGINT -> number(text);
            case DECIMAL -> number(value.type().scale() == 0 && !value.isWide(0) ? text + "." : text);
            case DOUBLE -> number(scientific(value.getDouble(0)));
            case VARCHAR, TEXT -> atom(quoted(text, "'"));
            case JSON -> atom("cast(" + quoted(text, "'") + " as json)");
            case BYTES -> atom("x'" + HexFormat.of().formatHex(value.bytes(), value.start(0), value.end(0)) + "'");
            case DATE, TIMESTAMP, INSTANT -> atom(value.type() + " '" + text + "'");
        };
    }

    public static CanonicalSql call(String name, List<TypedNode> arguments) {
        return atom(name + list(arguments));
    }

    static String list(List<TypedNode> items) {
        return items.stream().map(item -> item.sql().text).collect(Collectors.joining(", ", "(", ")"));
    }

    /** An operator that groups to the left. */
    public static CanonicalSql infix(TypedNode left, String operator, TypedNode right, Precedence precedence) {
        String first = left.sql().precedence == precedence
                ? left.sql().text
                : left.sql().within(precedence);
        return new CanonicalSql(first + " " + operator + " " + right.sql().within(precedence), precedence, null);
    }

    static CanonicalSql comparison(TypedNode left, String operator, TypedNode right) {
        return new CanonicalSql(operand(left) + " " + operator + " " + operand(right), Precedence.PREDICATE, null);
    }

    /** A test such as {@code in (1, 2)}, whose opposite has {@code not} before it. */
    public static CanonicalSql test(TypedNode subject, String test) {
        return new CanonicalSql(operand(subject) + " " + test, Precedence.PREDICATE, operand(subject) + " not " + test);
    }

    static CanonicalSql is(TypedNode subject, String what) {
        return new CanonicalSql(
                operand(subject) + " is " + what, Precedence.PREDICATE, operand(subject) + " is not " + what);
    }

    /** A node's text as an operand of a comparison or a test. */
    public static String operand(TypedNode node) {
        return node.sql().within(Precedence.PREDICATE);
    }

    CanonicalSql not() {
        return negation == null
                ? new CanonicalSql("not " + within(Precedence.PREDICATE), Precedence.NOT, null)
                : new CanonicalSql(/* text= */ negation, precedence, /* negation= */ text);
    }

    CanonicalSql minus() {
        return new CanonicalSql("-" + within(Precedence.SIGN), Precedence.SIGN, null);
    }

    private String within(Precedence outer) {
        return precedence.compareTo(outer) > 0 ? text : "(" + text + ")";
    }

    private static CanonicalSql number(String text) {
        return new CanonicalSql(text, text.startsWith("-") ? Precedence.SIGN : Precedence.ATOM, null);
    }

    /** The fewest digits that read back as the number. What Double.toString gives depends on the JDK's version. */
    private static String scientific(double number) {
        BigDecimal exact = new BigDecimal(number);
        BigDecimal shortest = BigDecimal.ZERO;
        for (int digits = 1; shortest.doubleValue() != number; digits++) {
            shortest = exact.round(new MathContext(digits));
        }
        return shortest.unscaledValue() + "e" + -shortest.scale();
    }

    private static String quoted(String text, String quote) {
        return quote + text.replace(quote, quote + quote) + quote;
    }
}
