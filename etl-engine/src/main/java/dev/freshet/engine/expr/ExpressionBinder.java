package dev.freshet.engine.expr;

import dev.freshet.engine.expr.SyntaxNode.Between;
import dev.freshet.engine.expr.SyntaxNode.Binary;
import dev.freshet.engine.expr.SyntaxNode.Case;
import dev.freshet.engine.expr.SyntaxNode.Cast;
import dev.freshet.engine.expr.SyntaxNode.ColumnName;
import dev.freshet.engine.expr.SyntaxNode.FunctionCall;
import dev.freshet.engine.expr.SyntaxNode.InList;
import dev.freshet.engine.expr.SyntaxNode.IsTest;
import dev.freshet.engine.expr.SyntaxNode.Literal;
import dev.freshet.engine.expr.SyntaxNode.PatternMatch;
import dev.freshet.engine.expr.SyntaxNode.Star;
import dev.freshet.engine.expr.SyntaxNode.TextInterval;
import dev.freshet.engine.expr.SyntaxNode.TypedLiteral;
import dev.freshet.engine.expr.SyntaxNode.Unary;
import dev.freshet.engine.expr.SyntaxNode.UnitInterval;
import dev.freshet.pipeline.Quotients;
import dev.freshet.records.Messages;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Checks one syntax tree against the input's columns, from left to right, and turns it into typed nodes. */
final class ExpressionBinder {
    /** Bounds the recursion here and in evaluation. A chain such as {@code a + b + c} is one deeper at each link. */
    static final int MAX_DEPTH = 250;

    private final Schema input;
    private final ZoneId zone;
    private final Quotients quotients;
    private final Map<String, Integer> firstOffsets = new LinkedHashMap<>();
    private int depth;

    ExpressionBinder(Schema input, ZoneId zone, Quotients quotients) {
        this.input = input;
        this.zone = zone;
        this.quotients = quotients;
    }

    /** The columns that have been bound, in the order in which the text first names them. */
    List<String> columnsRead() {
        return firstOffsets.keySet().stream()
                .sorted(Comparator.comparing(firstOffsets::get))
                .toList();
    }

    Node bind(SyntaxNode tree) {
        descend(tree);
        Node node = bindUnbracketed(tree.unbracketed());
        depth--;
        return node;
    }

    private void descend(SyntaxNode tree) {
        if (++depth > MAX_DEPTH) {
            throw new ExpressionException(
                    tree.start(),
                    "an expression chains at most " + MAX_DEPTH
                            + " operators; derive a part of it first, or use in (...)");
        }
    }

    private Node bindUnbracketed(SyntaxNode tree) {
        int offset = tree.offset();
        if (tree instanceof ColumnName name) {
            return column(name);
        } else if (tree instanceof Literal literal) {
            return literal(literal);
        } else if (tree instanceof TypedLiteral literal) {
            return Literals.typed(literal.text(), literal.type(), zone, offset);
        } else if (tree instanceof Unary unary) {
            return unary(unary);
        } else if (tree instanceof Binary binary) {
            return binary(binary);
        } else if (tree instanceof IsTest test) {
            return isTest(test);
        } else if (tree instanceof Between test) {
            return Comparison.between(bind(test.left()), bind(test.low()), bind(test.high()), zone, offset);
        } else if (tree instanceof InList test) {
            return Membership.of(
                    bind(test.left()), test.items().stream().map(this::bind).toList(), zone, offset);
        } else if (tree instanceof PatternMatch match) {
            return patternMatch(match);
        } else if (tree instanceof Cast cast) {
            return Coercion.cast(bind(cast.left()), cast.type(), cast.orNull(), zone, offset);
        } else if (tree instanceof Case choice) {
            return choice(choice);
        } else if (tree instanceof FunctionCall call) {
            return call(call);
        } else if (isInterval(tree)) {
            throw new ExpressionException(
                    offset, "an interval can only be added to a date or a time, or taken from one");
        }
        throw new ExpressionException(
                offset, tree instanceof Star ? "unexpected \"*\"" : "this form of SQL is not supported");
    }

    private Node column(ColumnName column) {
        String name = column.name();
        List<String> matches = input.has(name)
                ? List.of(name)
                : input.names().stream().filter(name::equalsIgnoreCase).toList();
        if (matches.isEmpty()) {
            if (!column.quoted()) {
                Functions.refuseUnrepeatable(name.toLowerCase(Locale.ROOT), column.offset());
            }
            String advice = column.quoted() ? " (text goes in single quotes)" : "";
            throw new ExpressionException(
                    column.offset(),
                    "no column " + Messages.quote(name) + advice + Messages.suggestion(name, input.names()));
        } else if (matches.size() > 1) {
            throw new ExpressionException(
                    column.offset(),
                    Messages.quote(name) + " could be " + Messages.quote(matches.get(0)) + " or "
                            + Messages.quote(matches.get(1)) + "; write it in the same case as the column");
        }
        firstOffsets.merge(matches.get(0), column.offset(), Math::min);
        return Node.column(input, input.indexOf(matches.get(0)), column.offset());
    }

    private Node literal(Literal literal) {
        int offset = literal.offset();
        return switch (literal.form()) {
            case NULL -> Node.literal(Type.TEXT, null, offset);
            case BOOLEAN -> Node.literal(Type.BOOLEAN, Boolean.parseBoolean(literal.text()), offset);
            case NUMBER -> Literals.number(literal.text(), offset);
            case STRING -> Literals.typed(literal.text(), Type.TEXT, zone, offset);
            case HEX -> Literals.hex(literal.text(), offset);
        };
    }

    private Node unary(Unary tree) {
        Node operand = bind(tree.operand());
        return switch (tree.operator()) {
            case "not" -> Logic.not(operand, tree.offset());
            case "-" -> Arithmetic.negate(operand, tree.offset());
            default -> operand.isUntyped() ? operand : Parameter.NUMBER.accept(operand, "+", zone);
        };
    }

    private Node binary(Binary tree) {
        if (tree.operator().equals("+") && isInterval(tree.left())) {
            List<Interval> parts = interval(tree.left());
            return Interval.shift(bind(tree.right()), parts, false, zone, tree.offset());
        }
        Node left = bind(tree.left());
        return tree.operator().equals("||")
                ? concatenation(left, tree)
                : operation(tree).apply(left);
    }

    /** Binds the right side of an operator, and gives what the operator then makes of a left side. */
    private Function<Node, Node> operation(Binary tree) {
        if (isSum(tree) && isInterval(tree.right())) {
            List<Interval> parts = interval(tree.right());
            return left -> Interval.shift(left, parts, tree.operator().equals("-"), zone, tree.offset());
        }
        Node right = bind(tree.right());
        return left -> operate(left, tree.operator(), right, tree.offset());
    }

    private Node operate(Node left, String operator, Node right, int offset) {
        return switch (operator) {
            case "and" -> Logic.AND.of(left, right, offset);
            case "or" -> Logic.OR.of(left, right, offset);
            case "+" -> sum(ArithmeticOperator.ADD, left, right, offset);
            case "-" -> sum(ArithmeticOperator.SUBTRACT, left, right, offset);
            case "*" -> Arithmetic.of(ArithmeticOperator.MULTIPLY, left, right, offset);
            case "/" -> quotient(left, right, offset);
            case "%" -> Arithmetic.of(ArithmeticOperator.REMAINDER, left, right, offset);
            case "is distinct from" -> Comparison.isDistinct(left, right, zone, offset);
            default ->
                Comparison.written(operator)
                        .orElseThrow(() -> new ExpressionException(offset, "no operator " + Messages.quote(operator)))
                        .of(left, right, zone, offset);
        };
    }

    private Node quotient(Node left, Node right, int offset) {
        Node quotient = Arithmetic.of(ArithmeticOperator.DIVIDE, left, right, offset);
        return quotients == Quotients.ROUNDED ? quotient.rounded() : quotient;
    }

    private Node sum(ArithmeticOperator operator, Node left, Node right, int offset) {
        return left.type().isTemporal() || right.type().isTemporal()
                ? Interval.inDays(operator, left, right, zone, offset)
                : Arithmetic.of(operator, left, right, offset);
    }

    /**
     * A sum binds more tightly than {@code ||}, with one exception. Constants that spell a time when they are joined are
     * joined first, if the sum then has a meaning, as in {@code '2026-02-' || '03' + interval 1 day}.
     */
    private Node concatenation(Node left, Binary tree) {
        int outerDepth = depth;
        Deque<Binary> terms = new ArrayDeque<>();
        SyntaxNode firstTerm = tree.right();
        while (firstTerm instanceof Binary sum && isSum(sum) && !isInterval(sum.left())) {
            descend(sum);
            terms.push(sum);
            firstTerm = sum.left();
        }
        Node first = bind(firstTerm);
        Function<Node, Node> addTerms = terms.stream().map(this::operation).reduce(node -> node, Function::andThen);
        depth = outerDepth;
        if (!terms.isEmpty() && left.hasValue() && first.hasValue()) {
            try {
                return addTerms.apply(TextEdits.concatenate(left, first, zone, tree.offset()));
            } catch (ExpressionException notATime) {
                // The usual grouping follows, with its own error if it has one.
            }
        }
        return TextEdits.concatenate(left, addTerms.apply(first), zone, tree.offset());
    }

    private static boolean isSum(Binary tree) {
        return tree.operator().equals("+") || tree.operator().equals("-");
    }

    private Node isTest(IsTest test) {
        Node operand = bind(test.left());
        return switch (test.word()) {
            case "null" -> Logic.isNull(operand, test.offset());
            case "unknown" -> Logic.isNull(Logic.condition(operand, "is unknown"), test.offset());
            default -> Logic.is(operand, test.word().equals("true"), test.offset());
        };
    }

    private Node patternMatch(PatternMatch match) {
        Node text = bind(match.left());
        Node pattern = bind(match.pattern());
        Node escape = match.escape() == null ? null : bind(match.escape());
        if (match.operator().equals("like") || match.operator().equals("ilike")) {
            return Like.of(match.operator(), text, pattern, escape, zone, match.offset());
        } else if (escape != null) {
            throw escape.error("a regular expression takes no escape");
        }
        return Functions.call("regexp_like", zone, match.offset(), text, pattern);
    }

    private Node choice(Case tree) {
        Node subject = tree.subject() == null ? null : bind(tree.subject());
        List<Node> whens = new ArrayList<>();
        List<Node> results = new ArrayList<>();
        for (Case.Branch branch : tree.branches()) {
            whens.add(bind(branch.when()));
            results.add(bind(branch.then()));
        }
        results.add(tree.otherwise() == null ? Node.literal(Type.TEXT, null, tree.offset()) : bind(tree.otherwise()));
        return subject == null
                ? Conditionals.searchedCase(whens, results, zone, tree.offset())
                : Conditionals.simpleCase(subject, whens, results, zone, tree.offset());
    }

    private Node call(FunctionCall call) {
        String name = call.name().toLowerCase(Locale.ROOT);
        List<SyntaxNode> trees = call.arguments();
        if ((name.equals("date_add") || name.equals("date_sub")) && trees.size() == 2 && isInterval(trees.get(1))) {
            return Interval.shift(
                    bind(trees.get(0)), interval(trees.get(1)), name.equals("date_sub"), zone, call.offset());
        } else if (AggregateCall.Function.named(name).isPresent()) {
            throw new ExpressionException(
                    call.offset(),
                    name + " is an aggregate: it stands alone under the values of an aggregate step, and a later step"
                            + " can derive from it");
        }
        SqlFunction function = Functions.named(name, call.offset());
        if (call.distinct()) {
            throw new ExpressionException(call.offset(), "only an aggregate takes distinct");
        }
        List<Node> arguments = new ArrayList<>();
        for (SyntaxNode argument : trees) {
            // A unit needs no quotes, as in date_trunc(month, sold_at).
            boolean takesUnit = arguments.isEmpty() && function.parameters().get(0) == Parameter.UNIT;
            arguments.add(
                    takesUnit && argument instanceof ColumnName unit && !unit.quoted()
                            ? Node.literal(Type.TEXT, unit.name(), unit.offset())
                            : bind(argument));
        }
        return function.call(arguments, zone, call.offset());
    }

    private static boolean isInterval(SyntaxNode tree) {
        return tree.unbracketed() instanceof UnitInterval || tree.unbracketed() instanceof TextInterval;
    }

    private List<Interval> interval(SyntaxNode tree) {
        return tree.unbracketed() instanceof UnitInterval interval
                ? List.of(Interval.of(bind(interval.amount()), interval.unit()))
                : Interval.parse(((TextInterval) tree.unbracketed()).text());
    }
}
