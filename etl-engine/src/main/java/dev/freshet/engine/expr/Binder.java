package dev.freshet.engine.expr;

import dev.freshet.records.Messages;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.Model;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.IsUnknownExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;

/** Turns JSqlParser's tree into typed nodes, visiting it in the order of the text. */
final class Binder {
    /** Bounds the recursion here and in evaluation. A chain such as {@code a + b + c} is one deeper at each link. */
    static final int MAX_DEPTH = 250;

    private final Leaves leaves;
    private final ZoneId zone;
    private final Model root;
    private int depth;

    Binder(String sql, Schema input, ZoneId zone) {
        List<Token> tokens = Lexer.tokens(sql);
        this.leaves = new Leaves(tokens, input, zone);
        this.zone = zone;
        this.root = unwrap(Outline.parse(tokens, leaves::isColumn));
    }

    Expression expression() {
        return new Expression(bind(root), leaves.columnsRead());
    }

    AggregateCall aggregate() {
        if (!(root instanceof Function call) || !isPlain(call)) {
            throw leaves.next().error("expected one aggregate, such as sum(amount); a later step can derive from it");
        }
        Token name = leaves.take(call.getName());
        AggregateCall.Function function = AggregateCall.Function.named(name.keyword())
                .orElseThrow(() -> name.error("no aggregate " + Messages.quote(name.text())
                        + Messages.suggestion(
                                name.text(),
                                Stream.of(AggregateCall.Function.values())
                                        .map(String::valueOf)
                                        .toList())));
        List<? extends Model> arguments = arguments(call);
        if (arguments.size() != 1) {
            throw name.error(Messages.quote(name.keyword()) + " takes 1 argument, not " + arguments.size());
        } else if (function == AggregateCall.Function.COUNT
                && leaves.peek(call.getName(), 2).is("*")
                && isLeaf(arguments.get(0))) {
            return new AggregateCall(function, false, null);
        }
        boolean adds = function == AggregateCall.Function.SUM || function == AggregateCall.Function.AVG;
        Node argument = (adds ? Parameter.NUMBER : Parameter.ANY).accept(bind(arguments.get(0)), name.keyword(), zone);
        boolean distinct = call.isDistinct() && (adds || function == AggregateCall.Function.COUNT);
        return new AggregateCall(function, distinct, new Expression(argument, leaves.columnsRead()));
    }

    private Node bind(Model tree) {
        if (++depth > MAX_DEPTH) {
            throw leaves.next()
                    .error("an expression chains at most " + MAX_DEPTH
                            + " operators; derive a part of it first, or use in (...)");
        }
        Node node = value(unwrap(tree));
        depth--;
        return node;
    }

    private List<Node> bindAll(List<? extends Model> trees) {
        return trees.stream().map(this::bind).toList();
    }

    private Node value(Model tree) {
        if (isLeaf(tree)) {
            return leaves.value(tree.toString());
        } else if (tree instanceof SignedExpression signed) {
            return signed(signed);
        } else if (tree instanceof Function call) {
            return call(call);
        } else if (tree instanceof CaseExpression choice) {
            return choice(choice);
        } else if (tree instanceof CastExpression cast) {
            return cast(cast);
        } else if (tree instanceof TrimFunction trim) {
            return trim(trim);
        } else if (tree instanceof ExtractExpression extract) {
            int offset = leaves.offsetOf("extract");
            Token field = leaves.take(extract.getName());
            Node name = Literals.typed(field.text(), Type.TEXT, zone, field.offset());
            return Functions.call("date_part", zone, offset, name, bind(extract.getExpression()));
        }
        return condition(tree);
    }

    private Node condition(Model tree) {
        if (tree instanceof NotExpression not) {
            int offset = leaves.offsetOf("not");
            return Logic.not(bind(not.getExpression()), offset);
        } else if (tree instanceof IsNullExpression test) {
            return negatedIf(test.isNot(), Logic.isNull(bind(test.getLeftExpression()), leaves.offsetOf("is")));
        } else if (tree instanceof IsUnknownExpression test) {
            Node condition = Logic.condition(bind(test.getLeftExpression()), "is unknown");
            return negatedIf(test.isNot(), Logic.isNull(condition, leaves.offsetOf("is")));
        } else if (tree instanceof IsBooleanExpression test) {
            return negatedIf(
                    test.isNot(), Logic.is(bind(test.getLeftExpression()), test.isTrue(), leaves.offsetOf("is")));
        } else if (tree instanceof IsDistinctExpression test) {
            Node left = bind(test.getLeftExpression());
            int offset = leaves.offsetOf("is");
            return negatedIf(test.isNot(), Comparison.isDistinct(left, bind(test.getRightExpression()), zone, offset));
        } else if (tree instanceof Between test) {
            return negatedIf(test.isNot(), between(test));
        } else if (tree instanceof InExpression test) {
            return negatedIf(test.isNot(), in(test));
        } else if (tree instanceof LikeExpression test) {
            return negatedIf(test.isNot(), like(test));
        } else if (tree instanceof BinaryExpression binary) {
            return binary(binary);
        }
        throw leaves.next().error("this form of SQL is not supported");
    }

    private static Node negatedIf(boolean negated, Node test) {
        return negated ? Logic.not(test, test.offset()) : test;
    }

    private Node between(Between test) {
        Node value = bind(test.getLeftExpression());
        int offset = leaves.offsetOf("between");
        return Comparison.between(
                value, bind(test.getBetweenExpressionStart()), bind(test.getBetweenExpressionEnd()), zone, offset);
    }

    private Node in(InExpression test) {
        Node value = bind(test.getLeftExpression());
        int offset = leaves.offsetOf("in");
        if (!(test.getRightExpression() instanceof ParenthesedExpressionList<?> list) || list.isEmpty()) {
            throw new ExpressionException(offset, "\"in\" needs a list of values in brackets");
        }
        return Membership.of(value, bindAll(list), zone, offset);
    }

    private Node like(LikeExpression test) {
        Node text = bind(test.getLeftExpression());
        int offset = leaves.offsetOf("like", "ilike", "regexp", "rlike");
        Node pattern = bind(test.getRightExpression());
        String keyword = test.getLikeKeyWord().name().toLowerCase(Locale.ROOT);
        Node escape = test.getEscape() instanceof StringValue quoted ? leaves.value(quoted.getValue()) : null;
        if (keyword.equals("like") || keyword.equals("ilike")) {
            return Like.of(keyword, text, pattern, escape, zone, offset);
        } else if (escape != null) {
            throw escape.error("a regular expression takes no escape");
        }
        return Functions.call("regexp_like", zone, offset, text, pattern);
    }

    private Node binary(BinaryExpression tree) {
        String symbol = tree.getStringExpression().toLowerCase(Locale.ROOT);
        if (symbol.equals("+") && isInterval(tree.getLeftExpression())) {
            List<Interval> parts = interval(tree.getLeftExpression());
            int offset = leaves.offsetOf(symbol);
            return Interval.shift(bind(tree.getRightExpression()), parts, false, zone, offset);
        }
        Node left = bind(tree.getLeftExpression());
        int offset = leaves.offsetOf(symbol);
        if ((symbol.equals("+") || symbol.equals("-")) && isInterval(tree.getRightExpression())) {
            return Interval.shift(left, interval(tree.getRightExpression()), symbol.equals("-"), zone, offset);
        }
        Node right = bind(tree.getRightExpression());
        return switch (symbol) {
            case "and" -> Logic.AND.of(left, right, offset);
            case "or" -> Logic.OR.of(left, right, offset);
            case "+" -> sum(Arithmetic.ADD, left, right, offset);
            case "-" -> sum(Arithmetic.SUBTRACT, left, right, offset);
            case "*" -> Arithmetic.MULTIPLY.of(left, right, offset);
            case "/" -> Arithmetic.DIVIDE.of(left, right, offset);
            case "%" -> Arithmetic.REMAINDER.of(left, right, offset);
            case "||" -> TextEdits.concatenate(left, right, zone, offset);
            default ->
                Comparison.written(symbol)
                        .orElseThrow(() -> new ExpressionException(offset, "no operator " + Messages.quote(symbol)))
                        .of(left, right, zone, offset);
        };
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

    private Node trim(TrimFunction tree) {
        int offset = leaves.offsetOf("trim");
        String name = tree.getTrimSpecification() == TrimFunction.TrimSpecification.LEADING
                ? "ltrim"
                : tree.getTrimSpecification() == TrimFunction.TrimSpecification.TRAILING ? "rtrim" : "trim";
        List<Node> arguments = new ArrayList<>(bindAll(Stream.of(tree.getExpression(), tree.getFromExpression())
                .filter(Objects::nonNull)
                .toList()));
        if (tree.isUsingFromKeyword()) {
            Collections.reverse(arguments);
        }
        return Functions.named(name, offset).call(arguments, zone, offset);
    }

    private Node call(Function tree) {
        if (!isPlain(tree)) {
            return keywordCall(tree);
        }
        Token name = leaves.take(tree.getName());
        List<? extends Model> trees = arguments(tree);
        if (name.is("interval")) {
            throw Interval.misplaced(name);
        } else if ((name.is("date_add") || name.is("date_sub")) && trees.size() == 2 && isInterval(trees.get(1))) {
            return Interval.shift(bind(trees.get(0)), interval(trees.get(1)), name.is("date_sub"), zone, name.offset());
        }
        SqlFunction function = Functions.named(name.keyword(), name.offset());
        if (tree.isDistinct()) {
            throw name.error("only an aggregate takes distinct");
        }
        List<Node> arguments = new ArrayList<>();
        for (Model argument : trees) {
            boolean bareUnit = arguments.isEmpty()
                    && function.parameters().get(0) == Parameter.UNIT
                    && isLeaf(argument)
                    && leaves.peek(argument.toString(), 0).kind() == Token.Kind.WORD;
            Token unit = bareUnit ? leaves.take(argument.toString()) : null;
            arguments.add(unit == null ? bind(argument) : Node.literal(Type.TEXT, unit.text(), unit.offset()));
        }
        return function.call(arguments, zone, name.offset());
    }

    /** {@code substring(text from 2 for 3)} and {@code position(part in text)}, or the same with commas. */
    private Node keywordCall(Function tree) {
        int offset = leaves.offsetOf("substring", "substr", "position");
        var named = tree.getNamedParameters();
        if (named != null) {
            String form = tree.getName() + String.join(" ", named.getNames());
            if (!Set.of("substring from", "substring from for", "position in").contains(form)) {
                throw new ExpressionException(
                        offset, "write substring(text from start for length) or position(part in text)");
            }
        }
        return Functions.named(tree.getName(), offset)
                .call(bindAll(named == null ? arguments(tree) : named), zone, offset);
    }

    private boolean isInterval(Model wrapped) {
        Model tree = unwrap(wrapped);
        return tree instanceof Function call
                ? isPlain(call) && leaves.peek(call.getName(), 0).is("interval")
                : isLeaf(tree)
                        && leaves.peek(tree.toString(), 0).is("interval")
                        && leaves.peek(tree.toString(), 1).kind() == Token.Kind.STRING;
    }

    private List<Interval> interval(Model wrapped) {
        Model tree = unwrap(wrapped);
        if (!(tree instanceof Function call)) {
            return Interval.parse(leaves.peek(tree.toString(), 1));
        }
        List<? extends Model> parts = arguments(call);
        if (parts.size() != 2) {
            throw leaves.take(call.getName()).error("write an interval as in interval 3 day");
        }
        return List.of(Interval.of(bind(parts.get(0)), leaves.take(parts.get(1).toString())));
    }

    private static boolean isLeaf(Model tree) {
        return tree instanceof net.sf.jsqlparser.schema.Column;
    }

    /** Whether a call's name is a placeholder, as all are but those that have keywords for commas. */
    private static boolean isPlain(Function call) {
        return Outline.isPlaceholder(call.getName());
    }

    private static List<? extends Model> arguments(Function call) {
        return call.getParameters() == null ? List.of() : call.getParameters();
    }

    private static Model unwrap(Model tree) {
        return tree instanceof ParenthesedExpressionList<?> list && list.size() == 1 ? unwrap(list.get(0)) : tree;
    }
}
