package dev.freshet.engine.expr;

import dev.freshet.engine.expr.functions.ConditionalFunctions;
import dev.freshet.engine.expr.functions.FunctionRegistry;
import dev.freshet.engine.expr.functions.IntervalPart;
import dev.freshet.engine.expr.functions.LikePattern;
import dev.freshet.engine.expr.functions.SqlFunction;
import dev.freshet.engine.expr.functions.TextEdits;
import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.syntax.SyntaxNode;
import dev.freshet.engine.expr.syntax.SyntaxNode.Between;
import dev.freshet.engine.expr.syntax.SyntaxNode.Binary;
import dev.freshet.engine.expr.syntax.SyntaxNode.Case;
import dev.freshet.engine.expr.syntax.SyntaxNode.Cast;
import dev.freshet.engine.expr.syntax.SyntaxNode.ColumnName;
import dev.freshet.engine.expr.syntax.SyntaxNode.FunctionCall;
import dev.freshet.engine.expr.syntax.SyntaxNode.InList;
import dev.freshet.engine.expr.syntax.SyntaxNode.IsTest;
import dev.freshet.engine.expr.syntax.SyntaxNode.Literal;
import dev.freshet.engine.expr.syntax.SyntaxNode.PatternMatch;
import dev.freshet.engine.expr.syntax.SyntaxNode.Star;
import dev.freshet.engine.expr.syntax.SyntaxNode.TextInterval;
import dev.freshet.engine.expr.syntax.SyntaxNode.TypedLiteral;
import dev.freshet.engine.expr.syntax.SyntaxNode.Unary;
import dev.freshet.engine.expr.syntax.SyntaxNode.UnitInterval;
import dev.freshet.engine.expr.typed.ArithmeticNodes;
import dev.freshet.engine.expr.typed.ComparisonOperator;
import dev.freshet.engine.expr.typed.InListMatcher;
import dev.freshet.engine.expr.typed.LiteralNodes;
import dev.freshet.engine.expr.typed.LogicalOperator;
import dev.freshet.engine.expr.typed.ParameterType;
import dev.freshet.engine.expr.typed.TypeCoercion;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.engine.expr.vector.ArithmeticOperator;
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

    TypedNode bind(SyntaxNode tree) {
        descend(tree);
        TypedNode node = bindUnbracketed(tree.unbracketed());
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

    private TypedNode bindUnbracketed(SyntaxNode tree) {
        int offset = tree.offset();
        if (tree instanceof ColumnName name) {
            return column(name);
        } else if (tree instanceof Literal literal) {
            return literal(literal);
        } else if (tree instanceof TypedLiteral literal) {
            return LiteralNodes.typed(literal.text(), literal.type(), zone, offset);
        } else if (tree instanceof Unary unary) {
            return unary(unary);
        } else if (tree instanceof Binary binary) {
            return binary(binary);
        } else if (tree instanceof IsTest test) {
            return isTest(test);
        } else if (tree instanceof Between test) {
            return ComparisonOperator.between(bind(test.left()), bind(test.low()), bind(test.high()), zone, offset);
        } else if (tree instanceof InList test) {
            return InListMatcher.of(
                    bind(test.left()), test.items().stream().map(this::bind).toList(), zone, offset);
        } else if (tree instanceof PatternMatch match) {
            return patternMatch(match);
        } else if (tree instanceof Cast cast) {
            return TypeCoercion.cast(bind(cast.left()), cast.type(), cast.orNull(), zone, offset);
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

    private TypedNode column(ColumnName column) {
        String name = column.name();
        List<String> matches = input.has(name)
                ? List.of(name)
                : input.names().stream().filter(name::equalsIgnoreCase).toList();
        if (matches.isEmpty()) {
            if (!column.quoted()) {
                FunctionRegistry.refuseUnrepeatable(name.toLowerCase(Locale.ROOT), column.offset());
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
        return TypedNode.column(input, input.indexOf(matches.get(0)), column.offset());
    }

    private TypedNode literal(Literal literal) {
        int offset = literal.offset();
        return switch (literal.form()) {
            case NULL -> TypedNode.literal(Type.TEXT, null, offset);
            case BOOLEAN -> TypedNode.literal(Type.BOOLEAN, Boolean.parseBoolean(literal.text()), offset);
            case NUMBER -> LiteralNodes.number(literal.text(), offset);
            case STRING -> LiteralNodes.typed(literal.text(), Type.TEXT, zone, offset);
            case HEX -> LiteralNodes.hex(literal.text(), offset);
        };
    }

    private TypedNode unary(Unary tree) {
        TypedNode operand = bind(tree.operand());
        return switch (tree.operator()) {
            case "not" -> LogicalOperator.not(operand, tree.offset());
            case "-" -> ArithmeticNodes.negate(operand, tree.offset());
            default -> operand.isUntyped() ? operand : ParameterType.NUMBER.accept(operand, "+", zone);
        };
    }

    private TypedNode binary(Binary tree) {
        if (tree.operator().equals("+") && isInterval(tree.left())) {
            List<IntervalPart> parts = interval(tree.left());
            return IntervalPart.shift(bind(tree.right()), parts, false, zone, tree.offset());
        }
        TypedNode left = bind(tree.left());
        return tree.operator().equals("||")
                ? concatenation(left, tree)
                : operation(tree).apply(left);
    }

    /** Binds the right side of an operator, and gives what the operator then makes of a left side. */
    private Function<TypedNode, TypedNode> operation(Binary tree) {
        if (isSum(tree) && isInterval(tree.right())) {
            List<IntervalPart> parts = interval(tree.right());
            return left -> IntervalPart.shift(left, parts, tree.operator().equals("-"), zone, tree.offset());
        }
        TypedNode right = bind(tree.right());
        return left -> operate(left, tree.operator(), right, tree.offset());
    }

    private TypedNode operate(TypedNode left, String operator, TypedNode right, int offset) {
        return switch (operator) {
            case "and" -> LogicalOperator.AND.of(left, right, offset);
            case "or" -> LogicalOperator.OR.of(left, right, offset);
            case "+" -> sum(ArithmeticOperator.ADD, left, right, offset);
            case "-" -> sum(ArithmeticOperator.SUBTRACT, left, right, offset);
            case "*" -> ArithmeticNodes.of(ArithmeticOperator.MULTIPLY, left, right, offset);
            case "/" -> quotient(left, right, offset);
            case "%" -> ArithmeticNodes.of(ArithmeticOperator.REMAINDER, left, right, offset);
            case "is distinct from" -> ComparisonOperator.isDistinct(left, right, zone, offset);
            default ->
                ComparisonOperator.written(operator)
                        .orElseThrow(() -> new ExpressionException(offset, "no operator " + Messages.quote(operator)))
                        .of(left, right, zone, offset);
        };
    }

    private TypedNode quotient(TypedNode left, TypedNode right, int offset) {
        TypedNode quotient = ArithmeticNodes.of(ArithmeticOperator.DIVIDE, left, right, offset);
        return quotients == Quotients.ROUNDED ? quotient.rounded() : quotient;
    }

    private TypedNode sum(ArithmeticOperator operator, TypedNode left, TypedNode right, int offset) {
        return left.type().isTemporal() || right.type().isTemporal()
                ? IntervalPart.inDays(operator, left, right, zone, offset)
                : ArithmeticNodes.of(operator, left, right, offset);
    }

    /**
     * A sum binds more tightly than {@code ||}, with one exception. Constants that spell a time when they are joined are
     * joined first, if the sum then has a meaning, as in {@code '2026-02-' || '03' + interval 1 day}.
     */
    private TypedNode concatenation(TypedNode left, Binary tree) {
        int outerDepth = depth;
        Deque<Binary> terms = new ArrayDeque<>();
        SyntaxNode firstTerm = tree.right();
        while (firstTerm instanceof Binary sum && isSum(sum) && !isInterval(sum.left())) {
            descend(sum);
            terms.push(sum);
            firstTerm = sum.left();
        }
        TypedNode first = bind(firstTerm);
        Function<TypedNode, TypedNode> addTerms =
                terms.stream().map(this::operation).reduce(node -> node, Function::andThen);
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

    private TypedNode isTest(IsTest test) {
        TypedNode operand = bind(test.left());
        return switch (test.word()) {
            case "null" -> LogicalOperator.isNull(operand, test.offset());
            case "unknown" -> LogicalOperator.isNull(LogicalOperator.condition(operand, "is unknown"), test.offset());
            default -> LogicalOperator.is(operand, test.word().equals("true"), test.offset());
        };
    }

    private TypedNode patternMatch(PatternMatch match) {
        TypedNode text = bind(match.left());
        TypedNode pattern = bind(match.pattern());
        TypedNode escape = match.escape() == null ? null : bind(match.escape());
        if (match.operator().equals("like") || match.operator().equals("ilike")) {
            return LikePattern.of(match.operator(), text, pattern, escape, zone, match.offset());
        } else if (escape != null) {
            throw escape.error("a regular expression takes no escape");
        }
        return FunctionRegistry.call("regexp_like", zone, match.offset(), text, pattern);
    }

    private TypedNode choice(Case tree) {
        TypedNode subject = tree.subject() == null ? null : bind(tree.subject());
        List<TypedNode> whens = new ArrayList<>();
        List<TypedNode> results = new ArrayList<>();
        for (Case.Branch branch : tree.branches()) {
            whens.add(bind(branch.when()));
            results.add(bind(branch.then()));
        }
        results.add(
                tree.otherwise() == null ? TypedNode.literal(Type.TEXT, null, tree.offset()) : bind(tree.otherwise()));
        return subject == null
                ? ConditionalFunctions.searchedCase(whens, results, zone, tree.offset())
                : ConditionalFunctions.simpleCase(subject, whens, results, zone, tree.offset());
    }

    private TypedNode call(FunctionCall call) {
        String name = call.name().toLowerCase(Locale.ROOT);
        List<SyntaxNode> trees = call.arguments();
        if ((name.equals("date_add") || name.equals("date_sub")) && trees.size() == 2 && isInterval(trees.get(1))) {
            return IntervalPart.shift(
                    bind(trees.get(0)), interval(trees.get(1)), name.equals("date_sub"), zone, call.offset());
        } else if (AggregateCall.Function.named(name).isPresent()) {
            throw new ExpressionException(
                    call.offset(),
                    name + " is an aggregate: it stands alone under the values of an aggregate step, and a later step"
                            + " can derive from it");
        }
        SqlFunction function = FunctionRegistry.named(name, call.offset());
        if (call.distinct()) {
            throw new ExpressionException(call.offset(), "only an aggregate takes distinct");
        }
        List<TypedNode> arguments = new ArrayList<>();
        for (SyntaxNode argument : trees) {
            // A unit needs no quotes, as in date_trunc(month, sold_at).
            boolean takesUnit = arguments.isEmpty() && function.parameters().get(0) == ParameterType.UNIT;
            arguments.add(
                    takesUnit && argument instanceof ColumnName unit && !unit.quoted()
                            ? TypedNode.literal(Type.TEXT, unit.name(), unit.offset())
                            : bind(argument));
        }
        return function.call(arguments, zone, call.offset());
    }

    private static boolean isInterval(SyntaxNode tree) {
        return tree.unbracketed() instanceof UnitInterval || tree.unbracketed() instanceof TextInterval;
    }

    private List<IntervalPart> interval(SyntaxNode tree) {
        return tree.unbracketed() instanceof UnitInterval interval
                ? List.of(IntervalPart.of(bind(interval.amount()), interval.unit()))
                : IntervalPart.parse(((TextInterval) tree.unbracketed()).text());
    }
}
