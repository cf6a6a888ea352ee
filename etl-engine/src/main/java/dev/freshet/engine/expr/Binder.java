package dev.freshet.engine.expr;

import static dev.freshet.engine.expr.Trees.isLeaf;
import static dev.freshet.engine.expr.Trees.unwrap;

import dev.freshet.pipeline.Quotients;
import dev.freshet.records.Messages;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import net.sf.jsqlparser.Model;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;

/** Turns JSqlParser's tree into typed nodes, visiting it in the order of the text. */
final class Binder {
    /** Bounds the recursion here and in evaluation. A chain such as {@code a + b + c} is one deeper at each link. */
    static final int MAX_DEPTH = 250;

    private final Leaves leaves;
    private final ZoneId zone;
    private final Quotients quotients;
    private final Model root;
    private final PredicateBinder predicates;
    private final CallBinder calls;
    private int depth;

    Binder(String sql, Schema input, ZoneId zone, Quotients quotients) {
        List<Token> tokens = Lexer.tokens(sql);
        this.leaves = new Leaves(tokens, input, zone);
        this.zone = zone;
        this.quotients = quotients;
        this.root = unwrap(Outline.parse(tokens, leaves::isColumn));
        this.predicates = new PredicateBinder(this, leaves, zone);
        this.calls = new CallBinder(this, leaves, zone);
    }

    Expression expression() {
        return new Expression(bind(root), leaves.columnsRead());
    }

    AggregateCall aggregate() {
        return calls.aggregate(root);
    }

    Node bind(Model tree) {
        if (++depth > MAX_DEPTH) {
            throw leaves.next()
                    .error("an expression chains at most " + MAX_DEPTH
                            + " operators; derive a part of it first, or use in (...)");
        }
        Node node = value(unwrap(tree));
        depth--;
        return node;
    }

    List<Node> bindAll(List<? extends Model> trees) {
        return trees.stream().map(this::bind).toList();
    }

    private Node value(Model tree) {
        if (isLeaf(tree)) {
            return leaves.value(tree.toString());
        } else if (tree instanceof SignedExpression signed) {
            return signed(signed);
        } else if (tree instanceof Function call) {
            return calls.call(call);
        } else if (tree instanceof CaseExpression choice) {
            return choice(choice);
        } else if (tree instanceof CastExpression cast) {
            return cast(cast);
        } else if (tree instanceof TrimFunction trim) {
            return calls.trim(trim);
        } else if (tree instanceof ExtractExpression extract) {
            return calls.extract(extract);
        }
        Optional<Node> predicate = predicates.bind(tree);
        if (predicate.isPresent()) {
            return predicate.get();
        } else if (tree instanceof BinaryExpression binary) {
            return binary(binary);
        }
        throw leaves.next().error("this form of SQL is not supported");
    }

    private Node binary(BinaryExpression tree) {
        String symbol = tree.getStringExpression().toLowerCase(Locale.ROOT);
        if (symbol.equals("+") && calls.isInterval(tree.getLeftExpression())) {
            List<Interval> parts = calls.interval(tree.getLeftExpression());
            int offset = leaves.offsetOf(symbol);
            return Interval.shift(bind(tree.getRightExpression()), parts, false, zone, offset);
        }
        Node left = bind(tree.getLeftExpression());
        int offset = leaves.offsetOf(symbol);
        if ((symbol.equals("+") || symbol.equals("-")) && calls.isInterval(tree.getRightExpression())) {
            return Interval.shift(left, calls.interval(tree.getRightExpression()), symbol.equals("-"), zone, offset);
        }
        Node right = bind(tree.getRightExpression());
        return switch (symbol) {
            case "and" -> Logic.AND.of(left, right, offset);
            case "or" -> Logic.OR.of(left, right, offset);
            case "+" -> sum(Arithmetic.ADD, left, right, offset);
            case "-" -> sum(Arithmetic.SUBTRACT, left, right, offset);
            case "*" -> Arithmetic.MULTIPLY.of(left, right, offset);
            case "/" -> quotient(left, right, offset);
            case "%" -> Arithmetic.REMAINDER.of(left, right, offset);
            case "||" -> TextEdits.concatenate(left, right, zone, offset);
            default ->
                Comparison.written(symbol)
                        .orElseThrow(() -> new ExpressionException(offset, "no operator " + Messages.quote(symbol)))
                        .of(left, right, zone, offset);
        };
    }

    private Node quotient(Node left, Node right, int offset) {
        Node quotient = Arithmetic.DIVIDE.of(left, right, offset);
        return quotients == Quotients.ROUNDED ? quotient.rounded() : quotient;
    }

    private Node sum(Arithmetic operator, Node left, Node right, int offset) {
        return left.type().isTemporal() || right.type().isTemporal()
                ? Interval.inDays(operator, left, right, zone, offset)
                : operator.of(left, right, offset);
    }

    private Node signed(SignedExpression tree) {
        int offset = leaves.offsetOf("+", "-");
        Node operand = bind(tree.getExpression());
        if (tree.getSign() == '-') {
            return Arithmetic.negate(operand, offset);
        }
        return operand.isUntyped() ? operand : Parameter.NUMBER.accept(operand, "+", zone);
    }

    private Node choice(CaseExpression tree) {
        int offset = leaves.offsetOf("case");
        Node subject = tree.getSwitchExpression() == null ? null : bind(tree.getSwitchExpression());
        List<Node> whens = new ArrayList<>();
        List<Node> results = new ArrayList<>();
        for (WhenClause clause : tree.getWhenClauses()) {
            whens.add(bind(clause.getWhenExpression()));
            results.add(bind(clause.getThenExpression()));
        }
        results.add(
                tree.getElseExpression() == null
                        ? Node.literal(Type.TEXT, null, offset)
                        : bind(tree.getElseExpression()));
        return subject == null
                ? Conditionals.searchedCase(whens, results, zone, offset)
                : Conditionals.simpleCase(subject, whens, results, zone, offset);
    }

    private Node cast(CastExpression tree) {
        Node value = bind(tree.getLeftExpression());
        String type = tree.getColDataType().getDataType();
        boolean orNull = "try_cast".equals(tree.keyword);
        return Coercion.cast(
                value, leaves.type(type), orNull, zone, leaves.peek(type, 0).offset());
    }
}
