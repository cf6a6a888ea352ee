package dev.freshet.engine.expr.syntax;

import static dev.freshet.engine.expr.syntax.TokenCursor.error;
import static dev.freshet.engine.expr.syntax.TokenCursor.unexpected;

import dev.freshet.engine.expr.syntax.SyntaxNode.Brackets;
import dev.freshet.engine.expr.syntax.SyntaxNode.Case;
import dev.freshet.engine.expr.syntax.SyntaxNode.Cast;
import dev.freshet.engine.expr.syntax.SyntaxNode.ColumnName;
import dev.freshet.engine.expr.syntax.SyntaxNode.FunctionCall;
import dev.freshet.engine.expr.syntax.SyntaxNode.Literal;
import dev.freshet.engine.expr.syntax.SyntaxNode.Literal.Form;
import dev.freshet.engine.expr.syntax.SyntaxNode.Star;
import dev.freshet.engine.expr.syntax.SyntaxNode.TextInterval;
import dev.freshet.engine.expr.syntax.SyntaxNode.TypedLiteral;
import dev.freshet.engine.expr.syntax.SyntaxNode.UnitInterval;
import dev.freshet.engine.expr.vector.CalendarUnit;
import dev.freshet.pipeline.sql.SqlToken;
import dev.freshet.pipeline.sql.SqlToken.Kind;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Parses what stands between operators: names, literals, calls, {@code case}, {@code interval} and brackets. Only
 * {@code case}, {@code not} and the literals are reserved. Any other word is a column if the input has one of that name
 * and the token after it can follow a value.
 */
final class OperandParser {
    private static final Set<String> WORDS_AFTER_VALUES = Set.of(
            "and", "or", "not", "is", "in", "between", "like", "ilike", "regexp", "rlike", "escape", "when", "then",
            "else", "end", "as", "from", "for");
    private static final Set<String> LITERAL_TYPES = Set.of("date", "timestamp", "datetime", "timestamptz", "instant");
    private static final Map<String, String> TRIMS = Map.of("both", "trim", "leading", "ltrim", "trailing", "rtrim");
    private static final Set<String> KEYWORD_CALLS = Set.of("substring from", "substring from for", "position in");

    private final TokenCursor tokens;
    private final Supplier<SyntaxNode> expression;
    /** Parses an expression that ends before any comparison or test, and so before an {@code in}. */
    private final Supplier<SyntaxNode> value;

    OperandParser(TokenCursor tokens, Supplier<SyntaxNode> expression, Supplier<SyntaxNode> value) {
        this.tokens = tokens;
        this.expression = expression;
        this.value = value;
    }

    SyntaxNode operand() {
        SqlToken token = tokens.peek();
        if (token.is("(")) {
            return new Brackets(bracketed(this::list), token.start());
        } else if (token.is("case")) {
            return tokens.nested(() -> choice(token));
        }
        return switch (token.kind()) {
            case NUMBER -> literal(Form.NUMBER);
            case STRING -> literal(Form.STRING);
            case QUOTED_NAME -> new ColumnName(tokens.take().text(), true, token.start());
            case WORD -> isColumnHere() ? nameOrConstant() : word(token);
            default -> throw tokens.valueMissing();
        };
    }

    private boolean isColumnHere() {
        SqlToken next = tokens.peek(1);
        return tokens.namesColumn()
                && switch (next.kind()) {
                    case WORD -> WORDS_AFTER_VALUES.contains(next.keyword()) || isUnit(next);
                    case SYMBOL -> !next.is("(");
                    default -> next.kind() == Kind.END;
                };
    }

    private static boolean isUnit(SqlToken token) {
        return CalendarUnit.named(token.keyword()).isPresent();
    }

    private SyntaxNode word(SqlToken word) {
        if (word.is("select") || word.is("exists")) {
            throw error(word, "an expression cannot hold a subquery; use a lookup or a join step");
        } else if (WORDS_AFTER_VALUES.contains(word.keyword())) {
            throw tokens.valueMissing();
        } else if (word.is("interval")) {
            return tokens.nested(() -> interval(word));
        } else if (tokens.peek(1).is("(")) {
            tokens.take();
            return bracketed(() -> call(word));
        }
        return tokens.peek(1).kind() == Kind.STRING ? prefixedLiteral(word) : nameOrConstant();
    }

    private SyntaxNode nameOrConstant() {
        return switch (tokens.peek().keyword()) {
            case "null" -> literal(Form.NULL);
            case "true", "false" -> literal(Form.BOOLEAN);
            default -> new ColumnName(tokens.peek().text(), false, tokens.take().start());
        };
    }

    private Literal literal(Form form) {
        SqlToken token = tokens.take();
        return new Literal(form, token.text(), token.start());
    }

    private SyntaxNode prefixedLiteral(SqlToken prefix) {
        if (tokens.accept("x")) {
            return new Literal(Form.HEX, tokens.take().text(), prefix.start());
        } else if (!LITERAL_TYPES.contains(prefix.keyword())) {
            throw unexpected(tokens.peek(1), "");
        }
        Type type = TypeParser.read(tokens);
        SqlToken text = tokens.take();
        return new TypedLiteral(type, text.text(), text.start());
    }

    private SyntaxNode interval(SqlToken keyword) {
        if (tokens.peek().kind() == Kind.STRING && !isUnit(tokens.peek(1))) {
            return new TextInterval(literal(Form.STRING), keyword.start());
        }
        SyntaxNode amount = expression.get();
        CalendarUnit unit = CalendarUnit.named(tokens.peek().keyword()).orElseThrow(tokens::unexpectedAfterValue);
        tokens.take();
        return new UnitInterval(amount, unit, keyword.start());
    }

    private SyntaxNode choice(SqlToken keyword) {
        SyntaxNode subject = tokens.peek().is("when") ? null : expression.get();
        List<Case.Branch> branches = new ArrayList<>();
        do {
            tokens.expect("when");
            SyntaxNode when = expression.get();
            tokens.expect("then");
            branches.add(new Case.Branch(when, expression.get()));
        } while (tokens.peek().is("when"));
        SyntaxNode otherwise = tokens.accept("else") ? expression.get() : null;
        tokens.expect("end");
        return new Case(subject, List.copyOf(branches), otherwise, keyword.start());
    }

    /** What stands between the brackets of a call. */
    private SyntaxNode call(SqlToken name) {
        return switch (name.keyword()) {
            case "cast", "try_cast" -> cast(name.is("try_cast"));
            case "extract" -> tokens.peek(1).is("from") ? extract(name) : plainCall(name);
            case "trim" -> trim(name);
            case "substring", "substr" -> keywordCall("substring", name);
            case "position" -> keywordCall("position", name);
            default -> plainCall(name);
        };
    }

    private SyntaxNode plainCall(SqlToken name) {
        boolean distinct = acceptDistinct();
        List<SyntaxNode> arguments = list();
        // A second pair of brackets around all the arguments changes nothing.
        if (arguments.size() == 1 && arguments.get(0) instanceof Brackets brackets) {
            arguments = brackets.items();
        }
        return new FunctionCall(name.text(), distinct, arguments, name.start());
    }

    private boolean acceptDistinct() {
        boolean isValue = tokens.peek(1).is(")") || (isColumnHere() && !isUnit(tokens.peek(1)));
        return !isValue && tokens.accept("distinct");
    }

    private SyntaxNode cast(boolean orNull) {
        SyntaxNode operand = expression.get();
        tokens.expect("as");
        int offset = tokens.peek().start();
        return new Cast(operand, TypeParser.read(tokens), orNull, offset);
    }

    private SyntaxNode extract(SqlToken name) {
        SyntaxNode field = literal(Form.STRING);
        tokens.expect("from");
        return new FunctionCall("date_part", false, List.of(field, value.get()), name.start());
    }

    /** {@code trim([side] text [, characters])} or {@code trim([side] [characters] from text)}. */
    private SyntaxNode trim(SqlToken name) {
        boolean sided = TRIMS.containsKey(tokens.peek().keyword());
        String function = sided ? TRIMS.getOrDefault(tokens.takeKeyword().keyword(), "trim") : "trim";
        List<SyntaxNode> arguments = new ArrayList<>();
        if (!tokens.peek().is(")") && !(sided && tokens.peek().is("from"))) {
            arguments.add(expression.get());
        }
        if (tokens.accept("from")) {
            arguments.add(0, expression.get());
        } else if (tokens.accept(",")) {
            arguments.add(expression.get());
        }
        return new FunctionCall(function, false, List.copyOf(arguments), name.start());
    }

    /** {@code substring(text from 2 for 3)} and {@code position(part in text)}, or the same with commas. */
    private SyntaxNode keywordCall(String function, SqlToken name) {
        if (tokens.peek().is(")")) {
            return plainCall(name);
        }
        List<SyntaxNode> arguments = new ArrayList<>(List.of(value.get()));
        StringBuilder form = new StringBuilder(function);
        while (Set.of("from", "for", "in").contains(tokens.peek().keyword())) {
            form.append(' ').append(tokens.take().keyword());
            arguments.add(value.get());
        }
        if (arguments.size() == 1) {
            arguments.addAll(tokens.accept(",") ? items() : List.of());
        } else if (!KEYWORD_CALLS.contains(form.toString())) {
            throw error(name, "write substring(text from start for length) or position(part in text)");
        }
        return new FunctionCall(function, false, List.copyOf(arguments), name.start());
    }

    private <T> T bracketed(Supplier<T> content) {
        return tokens.nested(() -> {
            T parsed = content.get();
            tokens.expect(")");
            return parsed;
        });
    }

    private List<SyntaxNode> list() {
        if (tokens.peek().is("*") && tokens.peek(1).is(")")) {
            return List.of(new Star(tokens.take().start()));
        }
        return tokens.peek().is(")") ? List.of() : items();
    }

    private List<SyntaxNode> items() {
        List<SyntaxNode> items = new ArrayList<>();
        do {
            items.add(expression.get());
        } while (tokens.accept(","));
        return List.copyOf(items);
    }
}
