package dev.freshet.engine.expr.syntax;

import dev.freshet.pipeline.sql.SqlToken;
import dev.freshet.pipeline.sql.SqlToken.Kind;
import dev.freshet.pipeline.sql.SqlTokenizer;
import dev.freshet.records.Messages;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The parser's place among an expression's tokens. It bounds the nesting, and words the errors of syntax. */
final class TokenCursor {
    static final int MAX_CHARACTERS = 65_536;
    static final int MAX_NESTING = 40;
    static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");

    private static final Set<String> OTHER_SYMBOLS = Set.of("+", "-", "*", "/", "%", "||", "::", "(", ")", ",");
    private static final Map<String, String> STANDARD_SPELLINGS = Map.of("!=", "<>", "==", "=");

    private final List<SqlToken> tokens = new ArrayList<>();
    /** The brackets, CASEs, INTERVALs and NOTs that are open, innermost first. */
    private final Deque<SqlToken> open = new ArrayDeque<>();

    private final List<String> columns;
    private String quotingAdvice = "";
    private int at;

    TokenCursor(String sql, List<String> columns) {
        if (sql.length() > MAX_CHARACTERS) {
            throw new ExpressionException(
                    MAX_CHARACTERS,
                    "an expression has at most " + MAX_CHARACTERS + " characters; put a long list in a lookup");
        }
        this.columns = columns;
        for (SqlToken token : SqlTokenizer.STANDARD.tokenize(sql)) {
            switch (token.kind()) {
                case COMMENT -> {}
                case UNCLOSED_COMMENT -> throw error(token, "this comment is never closed");
                case UNCLOSED_QUOTE -> throw error(token, "this quote is never closed");
                case SYMBOL -> tokens.add(knownSymbol(token));
                default -> tokens.add(token);
            }
        }
        tokens.add(SqlToken.endOf(sql));
    }

    private static SqlToken knownSymbol(SqlToken token) {
        String symbol = STANDARD_SPELLINGS.getOrDefault(token.text(), token.text());
        if (COMPARISONS.contains(symbol) || OTHER_SYMBOLS.contains(symbol)) {
            return new SqlToken(Kind.SYMBOL, symbol, token.start(), token.end());
        }
        throw switch (symbol) {
            case "." ->
                unexpected(
                        token, "; a column needs no table before it, and a name with a dot in it needs double quotes");
            case "&", "|", "!" -> unexpected(token, "; conditions are joined by and, or and not");
            case "^" -> unexpected(token, "; use power(a, b)");
            default -> unexpected(token, "");
        };
    }

    SqlToken peek() {
        return peek(0);
    }

    /** The token so many after the next one, or the end. */
    SqlToken peek(int distance) {
        return tokens.get(Math.min(at + distance, tokens.size() - 1));
    }

    SqlToken take() {
        SqlToken token = peek();
        at++;
        return token;
    }

    /** Takes the next token if it is this keyword. */
    boolean accept(String keyword) {
        boolean found = peek().is(keyword);
        at += found ? 1 : 0;
        return found;
    }

    void expect(String keyword) {
        if (!accept(keyword)) {
            throw unexpectedAfterValue();
        }
    }

    /** Takes a keyword that stands where a value could. If a column has its name, later errors advise quotes. */
    SqlToken takeKeyword() {
        if (namesColumn()) {
            quotingAdvice = "; to name the column " + peek().text() + ", put it in double quotes";
        }
        return take();
    }

    /** Whether the next token is a word that a column has for its name. */
    boolean namesColumn() {
        return peek().kind() == Kind.WORD && columns.stream().anyMatch(peek().text()::equalsIgnoreCase);
    }

    /** Takes the token that opens a nested part, and parses that part. */
    <T> T nested(Supplier<T> part) {
        SqlToken opener = takeKeyword();
        open.push(opener);
        if (open.size() > MAX_NESTING) {
            throw error(opener, "an expression nests at most " + MAX_NESTING + " deep; derive a part of it first");
        }
        T parsed = part.get();
        open.pop();
        return parsed;
    }

    /** The error for a next token that cannot start a value. */
    ExpressionException valueMissing() {
        if (tokens.size() == 1) {
            return error(peek(), "the expression is empty");
        }
        return unexpected(peek(), (peek().kind() == Kind.WORD ? "; a value belongs here" : "") + quotingAdvice);
    }

    /** The error for a next token that cannot follow the value before it. */
    ExpressionException unexpectedAfterValue() {
        SqlToken token = peek();
        SqlToken opener =
                open.stream().filter(part -> !part.is("not")).findFirst().orElse(null);
        if (token.kind() == Kind.END && opener != null) {
            String missing = opener.is("(") ? "is never closed" : opener.is("case") ? "has no end" : "has no unit";
            return error(opener, "this " + Messages.quote(opener.keyword()) + " " + missing + quotingAdvice);
        } else if (token.is("is") || COMPARISONS.contains(token.keyword())) {
            return unexpected(token, "; to test a condition, put it in brackets");
        }
        return unexpected(
                token,
                switch (token.keyword()) {
                    case "over" -> "; there are no window functions, but there is the lag step";
                    case "filter" -> "; write the condition inside, as in sum(case when paid then amount end)";
                    default -> quotingAdvice;
                });
    }

    static ExpressionException unexpected(SqlToken token, String advice) {
        String fault = token.kind() == Kind.END
                ? "the expression ends too early"
                : "unexpected " + Messages.quote(token.text());
        return error(token, fault + advice);
    }

    static ExpressionException error(SqlToken token, String message) {
        return new ExpressionException(token.start(), message);
    }
}
