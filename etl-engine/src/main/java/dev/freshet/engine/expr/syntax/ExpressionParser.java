package dev.freshet.engine.expr.syntax;

import static dev.freshet.engine.expr.syntax.TokenCursor.COMPARISONS;
import static dev.freshet.engine.expr.syntax.TokenCursor.error;
import static dev.freshet.engine.expr.syntax.TokenCursor.unexpected;

import dev.freshet.engine.expr.syntax.SyntaxNode.Between;
import dev.freshet.engine.expr.syntax.SyntaxNode.Binary;
import dev.freshet.engine.expr.syntax.SyntaxNode.Brackets;
import dev.freshet.engine.expr.syntax.SyntaxNode.Cast;
import dev.freshet.engine.expr.syntax.SyntaxNode.InList;
import dev.freshet.engine.expr.syntax.SyntaxNode.IsTest;
import dev.freshet.engine.expr.syntax.SyntaxNode.PatternMatch;
import dev.freshet.engine.expr.syntax.SyntaxNode.Unary;
import dev.freshet.pipeline.sql.SqlToken;
import dev.freshet.pipeline.sql.SqlToken.Kind;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Parses an expression by recursive descent, with one method for each level of precedence, loosest first. The values
 * between the operators are left to {@link OperandParser}.
 *
 * <p>It is written by hand because a library's parser reserves hundreds of words that users give to columns, and keeps
 * no place in the text for most operators.
 */
public final class ExpressionParser {
    private static final Set<String> NEGATABLE_TESTS = Set.of("between", "in", "like", "ilike", "regexp", "rlike");
    private static final Set<String> IS_WORDS = Set.of("null", "true", "false", "unknown");

    private final TokenCursor tokens;
    private final OperandParser operands;

    private ExpressionParser(TokenCursor tokens) {
        this.tokens = tokens;
        this.operands = new OperandParser(tokens, this::expression, this::concatenation);
    }

    /**
     * The tree of an expression.
     *
     * @param columns the names of the input's columns, which decide whether a word such as {@code end} is a keyword
     * @throws ExpressionException if the text is not an expression
     */
    public static SyntaxNode parse(String sql, List<String> columns) {
        TokenCursor tokens = new TokenCursor(sql, columns);
        SyntaxNode tree = new ExpressionParser(tokens).expression();
        if (tokens.peek().kind() != Kind.END) {
            throw tokens.unexpectedAfterValue();
        }
        return tree;
    }

    private SyntaxNode expression() {
        return chain(this::conjunction, "or");
    }

    private SyntaxNode conjunction() {
        return chain(this::negation, "and");
    }

    private SyntaxNode negation() {
        return tokens.peek().is("not") ? not(this::negation) : predicate();
    }

    /** Comparisons and tests do not chain, since databases differ on how they would group. */
    private SyntaxNode predicate() {
        SyntaxNode left = concatenation();
        if (tokens.peek().is("is")) {
            return isTest(left);
        }
        boolean negated = tokens.accept("not");
        if (NEGATABLE_TESTS.contains(tokens.peek().keyword())) {
            SqlToken operator = tokens.take();
            return negatedIf(
                    negated,
                    switch (operator.keyword()) {
                        case "between" -> between(left, operator);
                        case "in" -> inList(left, operator);
                        default -> patternMatch(left, operator);
                    });
        } else if (negated) {
            throw tokens.unexpectedAfterValue();
        }
        return comparison(left);
    }

    private SyntaxNode isTest(SyntaxNode left) {
        int offset = tokens.take().start();
        boolean negated = tokens.accept("not");
        if (IS_WORDS.contains(tokens.peek().keyword())) {
            return negatedIf(negated, new IsTest(left, tokens.take().keyword(), offset));
        }
        tokens.expect("distinct");
        tokens.expect("from");
        return negatedIf(negated, new Binary(left, "is distinct from", concatenation(), offset));
    }

    private SyntaxNode between(SyntaxNode left, SqlToken operator) {
        SyntaxNode low = comparison(concatenation());
        tokens.expect("and");
        return new Between(left, low, comparison(concatenation()), operator.start());
    }

    private SyntaxNode inList(SyntaxNode left, SqlToken operator) {
        if (operands.operand() instanceof Brackets list && !list.items().isEmpty()) {
            return new InList(left, list.items(), operator.start());
        }
        throw error(operator, "\"in\" needs a list of values in brackets");
    }

    private SyntaxNode patternMatch(SyntaxNode left, SqlToken operator) {
        SyntaxNode pattern = concatenation();
        boolean escaped = tokens.accept("escape");
        if (escaped && tokens.peek().kind() != Kind.STRING) {
            throw unexpected(tokens.peek(), "; an escape is one character in quotes");
        }
        return new PatternMatch(
                left, operator.keyword(), pattern, escaped ? operands.operand() : null, operator.start());
    }

    private SyntaxNode comparison(SyntaxNode left) {
        return COMPARISONS.contains(tokens.peek().keyword()) ? binary(left, this::concatenation) : left;
    }

    private SyntaxNode concatenation() {
        return chain(this::sum, "||");
    }

    private SyntaxNode sum() {
        return chain(this::product, "+", "-");
    }

    private SyntaxNode product() {
        return chain(this::signed, "*", "/", "%");
    }

    /** Where {@code not} follows an operator, as in {@code paid = not refunded}, it binds as tightly as a sign. */
    private SyntaxNode signed() {
        if (tokens.peek().is("not")) {
            return not(this::signed);
        } else if (tokens.peek().is("+") || tokens.peek().is("-")) {
            SqlToken sign = tokens.take();
            return new Unary(sign.text(), cast(), sign.start());
        }
        return cast();
    }

    private SyntaxNode cast() {
        SyntaxNode value = operands.operand();
        while (tokens.accept("::")) {
            int offset = tokens.peek().start();
            value = new Cast(value, TypeParser.read(tokens), false, offset);
        }
        return value;
    }

    private SyntaxNode not(Supplier<SyntaxNode> operand) {
        int offset = tokens.peek().start();
        return new Unary("not", tokens.nested(operand), offset);
    }

    private static SyntaxNode negatedIf(boolean negated, SyntaxNode test) {
        return negated ? new Unary("not", test, test.offset()) : test;
    }

    /** Operators of one level, which group to the left. */
    private SyntaxNode chain(Supplier<SyntaxNode> operand, String... operators) {
        SyntaxNode left = operand.get();
        while (List.of(operators).contains(tokens.peek().keyword())) {
            left = binary(left, operand);
        }
        return left;
    }

    private SyntaxNode binary(SyntaxNode left, Supplier<SyntaxNode> right) {
        SqlToken operator = tokens.take();
        return new Binary(left, operator.keyword(), right.get(), operator.start());
    }
}
