package dev.freshet.engine.expr;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.expr.Token.Kind;
import dev.freshet.records.Messages;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;

/**
 * An expression as JSqlParser gets to see it: operators and keywords, with a placeholder for each name, literal and
 * type. {@code order > 5 and left(key, 1) = 'x'} becomes {@code t0 > t2 and t4 ( t6 , t8 ) = t11}, by token number.
 *
 * <p>So none of the parser's hundreds of keywords can clash with a column, every leaf of its tree knows its place in
 * the text, and it meets only the small, shallow part of its grammar that it parses quickly. It is called directly,
 * without the thread that its own front door starts to time it out.
 */
final class Outline {
    static final int MAX_NESTING = 40;

    /** What may follow a value, and is followed by one. */
    private static final Set<String> INFIXES = Set.of(
            "+", "-", "*", "/", "%", "||", "=", "<>", "<", "<=", ">", ">=", "in", "between", "like", "ilike", "regexp",
            "rlike", "from", "for");
    /** The same, but they also end the reach of a NOT. */
    private static final Set<String> SEPARATORS = Set.of("and", "or", ",", "when", "then", "else");
    /** The other words of IS NOT NULL and its like. */
    private static final Set<String> TEST_WORDS = Set.of("is", "not", "null", "true", "false", "unknown", "distinct");

    private static final Set<String> TRIM_SIDES = Set.of("both", "leading", "trailing");

    private final List<Token> tokens;
    private final Predicate<String> isColumn;
    private final StringBuilder text = new StringBuilder();
    /** The token behind each position in the text. */
    private final TreeMap<Integer, Token> origins = new TreeMap<>();
    /** The brackets, CASEs, INTERVALs and NOTs that are open, innermost first. */
    private final Deque<Token> open = new ArrayDeque<>();

    private String quotingAdvice = "";
    private boolean valueIsNext = true;
    private int at;

    private Outline(List<Token> tokens, Predicate<String> isColumn) {
        this.tokens = tokens;
        this.isColumn = isColumn;
    }

    static net.sf.jsqlparser.expression.Expression parse(List<Token> tokens, Predicate<String> isColumn) {
        Outline outline = new Outline(tokens, isColumn);
        while (outline.peek(0).kind() != Kind.END) {
            if (outline.valueIsNext) {
                outline.value();
            } else {
                outline.operator();
            }
        }
        return outline.parse();
    }

    static boolean isPlaceholder(String word) {
        return word.matches("t[0-9]+");
    }

    /** The number of the token that a placeholder stands for. */
    static int tokenIndex(String placeholder) {
        return Integer.parseInt(placeholder.substring(1));
    }

    private net.sf.jsqlparser.expression.Expression parse() {
        endNots();
        if (valueIsNext) {
            throw tokens.size() == 1 ? peek(0).error("the expression is empty") : peek(0).unexpected(quotingAdvice);
        } else if (!open.isEmpty()) {
            Token opener = open.peek();
            String missing = opener.is("(") ? "is never closed" : opener.is("case") ? "has no end" : "has no unit";
            throw opener.error("this " + Messages.quote(opener.keyword()) + " " + missing + quotingAdvice);
        }
        origins.put(text.length() - 1, peek(0));
        CCJSqlParser parser = new CCJSqlParser(new StringProvider(text.toString()));
        try {
            var tree = parser.Expression();
            if (parser.getToken(1).kind != CCJSqlParserConstants.EOF) {
                throw unexpected(parser.getToken(1));
            }
            return tree;
        } catch (ParseException e) {
            throw unexpected(e.currentToken == null ? parser.getToken(1) : e.currentToken.next);
        }
    }

    private ExpressionException unexpected(net.sf.jsqlparser.parser.Token found) {
        Token token = found.kind == CCJSqlParserConstants.EOF
                ? peek(0)
                : requireNonNull(origins.floorEntry(found.beginColumn - 1)).getValue();
        boolean chained = token.is("is") || Comparison.written(token.keyword()).isPresent();
        return token.unexpected(chained ? "; to test a condition, put it in brackets" : quotingAdvice);
    }

    private void value() {
        Token token = peek(0);
        String word = token.keyword();
        if (token.is("(") || token.is("case") || token.is("not")) {
            enter(token);
            keyword();
        } else if (token.is("-") || token.is("+") || isKeywordHere(word)) {
            keyword();
        } else if (token.is(")") && peek(-1).is("(")) {
            valueIsNext = false;
        } else if (token.kind() == Kind.SYMBOL && !(token.is("*") && peek(-1).is("("))) {
            throw token.unexpected(quotingAdvice);
        } else if (token.kind() == Kind.WORD && !(isColumn.test(token.text()) && endsValue(peek(1)))) {
            word(token);
        } else {
            leaf(1);
        }
    }

    private boolean isKeywordHere(String word) {
        boolean inTrim = peek(-1).is("(") && peek(-2).is("trim");
        return (word.equals("when") && peek(-1).is("case"))
                || (word.equals("distinct") && peek(-1).is("(") && !endsValue(peek(1)))
                || (TRIM_SIDES.contains(word) && inTrim)
                || (word.equals("from") && TRIM_SIDES.contains(peek(-1).keyword()));
    }

    private static boolean endsValue(Token next) {
        return next.kind() != Kind.STRING
                && next.kind() != Kind.NUMBER
                && next.kind() != Kind.QUOTED_NAME
                && !next.is("(")
                && (next.kind() != Kind.WORD
                        || isOperatorWord(next.keyword())
                        || Unit.named(next.text()).isPresent());
    }

    private static boolean isOperatorWord(String word) {
        return INFIXES.contains(word)
                || SEPARATORS.contains(word)
                || Set.of("is", "not", "as", "end", "escape").contains(word);
    }

    /** A word that is not plainly a column. */
    private void word(Token token) {
        if (token.is("select") || token.is("exists")) {
            throw token.error("an expression cannot hold a subquery; use a lookup or a join step");
        } else if (isOperatorWord(token.keyword())) {
            throw token.unexpected("; a value belongs here" + quotingAdvice);
        } else if (token.is("interval")
                && !(peek(1).kind() == Kind.STRING
                        && Unit.named(peek(2).keyword()).isEmpty())) {
            // The parser knows only some forms of INTERVAL n DAY, so it is shown a call: interval(n, day).
            enter(token);
            emit(placeholder() + " (", 1);
        } else if (peek(1).is("(")) {
            call(token);
        } else {
            leaf(peek(1).kind() == Kind.STRING ? 2 : 1);
        }
    }

    private void call(Token name) {
        switch (name.keyword()) {
            // The extra bracket, which AS closes, lets a condition be cast.
            case "cast", "try_cast" -> emit(name.keyword() + " (", 1);
            case "extract", "trim", "position", "substring" -> emit(name.keyword(), 1);
            case "substr" -> emit("substring", 1);
            default -> emit(placeholder(), 1);
        }
    }

    private void operator() {
        Token token = peek(0);
        String word = token.keyword();
        if (INFIXES.contains(word) || SEPARATORS.contains(word)) {
            if (SEPARATORS.contains(word)) {
                endNots();
            }
            emit(word, 1);
            valueIsNext = true;
        } else if (token.is("escape")) {
            escape();
        } else if (TEST_WORDS.contains(word)) {
            emit(word, 1);
        } else if (token.is(")") || token.is("end")) {
            leave(token.is(")") ? "(" : "case");
            emit(word, 1);
        } else if (token.is("as") || token.is("::")) {
            emit(token.is("as") ? asInCast() : word, 1);
            emit(placeholder(), TypeName.read(tokens, at).end() - at);
        } else if (Unit.named(word).isPresent()) {
            leave("interval");
            emit(", " + placeholder() + " )", 1);
        } else {
            throw token.unexpected(
                    switch (word) {
                        case "over" -> "; there are no window functions, but there is the lag step";
                        case "filter" -> "; write the condition inside, as in sum(case when paid then amount end)";
                        default -> quotingAdvice;
                    });
        }
    }

    /** The placeholder goes in quotes: after anything else, the parser takes the rest of the condition for the escape. */
    private void escape() {
        if (peek(1).kind() != Kind.STRING) {
            throw peek(1).unexpected("; an escape is one character in quotes");
        }
        emit("escape", 1);
        emit("'" + placeholder() + "'", 1);
    }

    private String asInCast() {
        endNots();
        int bracket = open.isEmpty() ? 0 : tokens.indexOf(open.peek());
        if (bracket == 0
                || !Set.of("cast", "try_cast").contains(tokens.get(bracket - 1).keyword())) {
            throw peek(0).unexpected("");
        }
        return ") as";
    }

    private void enter(Token opener) {
        open.push(opener);
        if (open.size() > MAX_NESTING) {
            throw opener.error("an expression nests at most " + MAX_NESTING + " deep; derive a part of it first");
        }
    }

    private void leave(String opener) {
        endNots();
        if (open.isEmpty() || !open.pop().is(opener)) {
            throw peek(0).unexpected(quotingAdvice);
        }
    }

    private void endNots() {
        while (!open.isEmpty() && open.peek().is("not")) {
            open.pop();
        }
    }

    private void keyword() {
        Token token = peek(0);
        if (token.kind() == Kind.WORD && isColumn.test(token.text())) {
            quotingAdvice = "; to name the column " + token.text() + ", put it in double quotes";
        }
        emit(token.keyword(), 1);
    }

    private void leaf(int tokenCount) {
        emit(placeholder(), tokenCount);
        valueIsNext = false;
    }

    private String placeholder() {
        return "t" + at;
    }

    private void emit(String words, int tokenCount) {
        origins.put(text.length(), peek(0));
        text.append(words).append(' ');
        at += tokenCount;
    }

    /** A token near the current one; the end, beyond either edge. */
    private Token peek(int distance) {
        int index = at + distance;
        return tokens.get(index < 0 || index >= tokens.size() ? tokens.size() - 1 : index);
    }
}
