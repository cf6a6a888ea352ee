package dev.freshet.engine.expr;

import dev.freshet.engine.expr.AggregateCall.Function;
import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.syntax.ExpressionParser;
import dev.freshet.engine.expr.syntax.SyntaxNode;
import dev.freshet.engine.expr.syntax.SyntaxNode.FunctionCall;
import dev.freshet.engine.expr.syntax.SyntaxNode.Star;
import dev.freshet.engine.expr.typed.ParameterType;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.pipeline.Quotients;
import dev.freshet.records.Messages;
import dev.freshet.records.type.Schema;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Compiles the expressions of one step under its pipeline's settings, and notes whether those settings mattered. */
public final class ExpressionCompiler {
    private static final String EXACT_QUOTIENTS = " with exact quotients";

    private final ZoneId zone;
    private final Quotients quotients;
    private boolean carriedQuotient;

    /** Makes a compiler for which instants fall on dates in this zone. */
    public ExpressionCompiler(ZoneId zone, Quotients quotients) {
        this.zone = zone;
        this.quotients = quotients;
    }

    /** Throws an {@link ExpressionException} if it is not valid over the input. */
    public Expression expression(String sql, Schema input) {
        return expression(ExpressionParser.parse(sql, input.names()), input);
    }

    public Expression expression(SyntaxNode tree, Schema input) {
        return compile(tree, input, UnaryOperator.identity());
    }

    /** Throws an {@link ExpressionException} if it is not one valid aggregate over the input. */
    public AggregateCall aggregate(String sql, Schema input) {
        return aggregate(ExpressionParser.parse(sql, input.names()), input);
    }

    public AggregateCall aggregate(SyntaxNode tree, Schema input) {
        if (!(tree.unbracketed() instanceof FunctionCall call)) {
            throw new ExpressionException(
                    tree.start(), "expected one aggregate, such as sum(amount); a later step can derive from it");
        }
        Function function = aggregateFunction(call);
        if (call.arguments().size() != 1) {
            throw new ExpressionException(
                    call.offset(),
                    Messages.quote(function.toString()) + " takes 1 argument, not "
                            + call.arguments().size());
        }
        SyntaxNode argument = call.arguments().get(0);
        if (function == Function.COUNT && argument instanceof Star && !call.distinct()) {
            return new AggregateCall(function, false, null, null);
        }
        boolean adds = function == Function.SUM || function == Function.AVG;
        ParameterType parameter = adds ? ParameterType.NUMBER : ParameterType.ANY;
        boolean distinct = call.distinct() && (adds || function == Function.COUNT);
        Expression value = compile(argument, input, node -> parameter.accept(node, function.toString(), zone));
        AggregateCall aggregate =
                new AggregateCall(function, distinct, value, adds && !distinct ? value.residue() : null);
        carriedQuotient |= aggregate.carriesQuotient();
        return aggregate;
    }

    private static Function aggregateFunction(FunctionCall call) {
        List<String> names = Stream.of(Function.values()).map(String::valueOf).toList();
        return Function.named(call.name().toLowerCase(Locale.ROOT))
                .orElseThrow(() -> new ExpressionException(
                        call.offset(),
                        "no aggregate " + Messages.quote(call.name()) + Messages.suggestion(call.name(), names)));
    }

    private Expression compile(SyntaxNode tree, Schema input, UnaryOperator<TypedNode> coercion) {
        ExpressionBinder binder = new ExpressionBinder(input, zone, quotients);
        Expression expression = new Expression(coercion.apply(binder.bind(tree)), binder.columnsRead());
        carriedQuotient |= expression.carriesQuotient();
        return expression;
    }

    /** The step's description, told apart from that of a step whose rounded quotients give other results. */
    public String qualified(String description) {
        return qualified(description, carriedQuotient);
    }

    /** It goes into stored fingerprints. */
    static String qualified(String text, boolean carriesQuotient) {
        return carriesQuotient ? text + EXACT_QUOTIENTS : text;
    }
}
