package dev.freshet.engine.expr.functions;

import static dev.freshet.engine.expr.functions.SqlFunction.function;
import static dev.freshet.engine.expr.typed.ParameterType.ANY;
import static dev.freshet.engine.expr.typed.ParameterType.BOOLEAN;

import dev.freshet.engine.expr.typed.CanonicalSql;
import dev.freshet.engine.expr.typed.ComparisonOperator;
import dev.freshet.engine.expr.typed.LogicalOperator;
import dev.freshet.engine.expr.typed.TypeCoercion;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.engine.expr.vector.BranchResults;
import dev.freshet.engine.expr.vector.FractionColumn;
import dev.freshet.engine.expr.vector.PackTooLargeException;
import dev.freshet.engine.expr.vector.RowSelection;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** CASE, and the functions that choose among their arguments. A branch sees only the rows that reach it. */
public final class ConditionalFunctions {
    static final List<SqlFunction> FUNCTIONS = List.of(
            function("coalesce ifnull nvl", ConditionalFunctions::coalesce, ANY).repeating(),
            function("if iif", ConditionalFunctions::ifThenElse, BOOLEAN, ANY, ANY),
            function("nullif", ConditionalFunctions::nullIf, ANY, ANY),
            function("greatest", call -> extreme(call, ComparisonOperator.GREATER), ANY)
                    .repeating(),
            function("least", call -> extreme(call, ComparisonOperator.LESS), ANY)
                    .repeating());

    private ConditionalFunctions() {}

    /** {@code case when}; {@code results} has one more than {@code conditions}, for the ELSE. */
    public static TypedNode searchedCase(List<TypedNode> conditions, List<TypedNode> results, ZoneId zone, int offset) {
        List<TypedNode> tests = conditions.stream()
                .map(condition -> LogicalOperator.condition(condition, "when"))
                .toList();
        List<TypedNode> values = TypeCoercion.unify(results, "case", zone);
        return choose(tests, values).written(caseSql("case", tests, values), offset);
    }

    /** {@code case value when}. */
    public static TypedNode simpleCase(
            TypedNode value, List<TypedNode> candidates, List<TypedNode> results, ZoneId zone, int offset) {
        List<TypedNode> read = candidates.stream()
                .map(candidate -> TypeCoercion.beside(value.type(), candidate, zone))
                .toList();
        List<TypedNode> values = TypeCoercion.unify(results, "case", zone);
        return value.shared(subject -> choose(
                        read.stream()
                                .map(candidate ->
                                        ComparisonOperator.EQUAL.of(subject, candidate, zone, candidate.offset()))
                                .toList(),
                        values))
                .written(caseSql("case " + value.sql().text(), read, values), offset);
    }

    private static CanonicalSql caseSql(String start, List<TypedNode> whens, List<TypedNode> results) {
        StringBuilder text = new StringBuilder(start);
        for (int i = 0; i < whens.size(); i++) {
            text.append(" when ").append(whens.get(i).sql().text());
            text.append(" then ").append(results.get(i).sql().text());
        }
        TypedNode otherwise = results.get(whens.size());
        return CanonicalSql.atom(
                text + (otherwise.isUntyped() ? "" : " else " + otherwise.sql().text()) + " end");
    }

    private static TypedNode choose(List<TypedNode> conditions, List<TypedNode> results) {
        Type type = results.get(0).type();
        List<TypedNode> inputs =
                Stream.concat(conditions.stream(), results.stream()).toList();
        TypedNode.Evaluator evaluator =
                rows -> BranchResults.column(firstTrue(conditions, results, TypedNode::evaluate, rows), type);
        return passingFractions(
                TypedNode.of(type, results.stream().anyMatch(TypedNode::nullable), false, inputs, evaluator),
                results,
                rows -> FractionColumn.chosen(firstTrue(conditions, results, TypedNode::fractions, rows)));
    }

    private static <V> BranchResults<V> firstTrue(
            List<TypedNode> conditions,
            List<TypedNode> results,
            BiFunction<TypedNode, RowSelection, V> evaluate,
            RowSelection rows) {
        BranchResults<V> choice = new BranchResults<>(rows);
        for (int i = 0; i < conditions.size() && choice.isOpen(); i++) {
            TypedNode result = results.get(i);
            Column holds = conditions.get(i).evaluate(choice.openRows());
            choice.settle(holds::getBoolean, taken -> evaluate.apply(result, taken));
        }
        choice.settle(row -> true, taken -> evaluate.apply(results.get(conditions.size()), taken));
        return choice;
    }

    /** Choosing among rounded values gives the rounded choice, so fractions are chosen only if they are asked for. */
    private static TypedNode passingFractions(
            TypedNode choice, List<TypedNode> candidates, TypedNode.FractionEvaluator exact) {
        return candidates.stream().anyMatch(TypedNode::isFraction) ? choice.withFraction(exact) : choice;
    }

    private static TypedNode ifThenElse(BoundCall call) {
        return searchedCase(call.arguments().subList(0, 1), call.arguments().subList(1, 3), call.zone(), call.offset());
    }

    private static TypedNode coalesce(BoundCall call) {
        List<TypedNode> values = TypeCoercion.unify(call.arguments(), call.name(), call.zone());
        Type type = values.get(0).type();
        TypedNode rounded = TypedNode.of(type, values.stream().allMatch(TypedNode::nullable), false, values, rows -> {
            Column first = values.get(0).evaluate(rows);
            return first.mayHaveNulls()
                    ? BranchResults.column(
                            firstNotNull(first, values, TypedNode::evaluate, column -> column::isNull, rows), type)
                    : first;
        });
        TypedNode.FractionEvaluator exact = rows -> FractionColumn.chosen(
                firstNotNull(values.get(0).fractions(rows), values, TypedNode::fractions, some -> some::isNull, rows));
        return call.with(values).written(passingFractions(rounded, values, exact));
    }

    /** {@code first} is what the first of the nodes gives. */
    private static <V> BranchResults<V> firstNotNull(
            V first,
            List<TypedNode> nodes,
            BiFunction<TypedNode, RowSelection, V> evaluate,
            Function<V, IntPredicate> nulls,
            RowSelection rows) {
        BranchResults<V> choice = new BranchResults<>(rows);
        choice.settleUnlessNull(first, nulls.apply(first));
        for (int i = 1; i < nodes.size() && choice.isOpen(); i++) {
            V next = evaluate.apply(nodes.get(i), choice.openRows());
            choice.settleUnlessNull(next, nulls.apply(next));
        }
        return choice;
    }

    private static TypedNode nullIf(BoundCall call) {
        TypedNode unwanted = TypeCoercion.beside(call.type(0), call.argument(1), call.zone());
        TypedNode result = call.argument(0)
                .shared(value -> choose(
                        List.of(ComparisonOperator.EQUAL.of(value, unwanted, call.zone(), call.offset())),
                        List.of(TypedNode.literal(value.type(), null, call.offset()), value)));
        return call.with(List.of(call.argument(0), unwanted)).written(result);
    }

    /** The greatest or least argument. NULLs are ignored. */
    private static TypedNode extreme(BoundCall call, ComparisonOperator beats) {
        List<TypedNode> values = TypeCoercion.unify(call.arguments(), call.name(), call.zone());
        Type type = values.get(0).type();
        TypedNode rounded = TypedNode.of(type, values.stream().allMatch(TypedNode::nullable), false, values, rows -> {
            Column best = values.get(0).evaluate(rows);
            for (TypedNode value : values.subList(1, values.size())) {
                Column next = value.evaluate(rows);
                Column wins = beats.apply(next, best);
                ColumnBuilder better = new ColumnBuilder(type, rows.size());
                for (int row = 0; row < rows.size(); row++) {
                    PackTooLargeException.requireRoom(better);
                    better.put(wins.getBoolean(row) || best.isNull(row) ? next : best, row);
                }
                best = better.build();
            }
            return best;
        });
        TypedNode.FractionEvaluator exact = rows -> values.stream()
                .map(value -> value.fractions(rows))
                .reduce((best, next) -> better(best, next, beats))
                .orElseThrow();
        return call.with(values).written(passingFractions(rounded, values, exact));
    }

    private static FractionColumn better(FractionColumn best, FractionColumn next, ComparisonOperator beats) {
        Column[] ranks = next.ranks(best);
        Column wins = beats.apply(ranks[0], ranks[1]);
        return FractionColumn.either(best, next, row -> wins.getBoolean(row) || best.isNull(row) ? next : best);
    }
}
