package dev.freshet.engine.expr;

import static dev.freshet.engine.expr.Parameter.ANY;
import static dev.freshet.engine.expr.Parameter.BOOLEAN;
import static dev.freshet.engine.expr.SqlFunction.function;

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
final class Conditionals {
    static final List<SqlFunction> FUNCTIONS = List.of(
            function("coalesce ifnull nvl", Conditionals::coalesce, ANY).repeating(),
            function("if iif", Conditionals::ifThenElse, BOOLEAN, ANY, ANY),
            function("nullif", Conditionals::nullIf, ANY, ANY),
            function("greatest", call -> extreme(call, Comparison.GREATER), ANY).repeating(),
            function("least", call -> extreme(call, Comparison.LESS), ANY).repeating());

    private Conditionals() {}

    /** {@code case when}; {@code results} has one more than {@code conditions}, for the ELSE. */
    static Node searchedCase(List<Node> conditions, List<Node> results, ZoneId zone, int offset) {
        List<Node> tests = conditions.stream()
                .map(condition -> Logic.condition(condition, "when"))
                .toList();
        List<Node> values = Coercion.unify(results, "case", zone);
        return choose(tests, values).written(caseSql("case", tests, values), offset);
    }

    /** {@code case value when}. */
    static Node simpleCase(Node value, List<Node> candidates, List<Node> results, ZoneId zone, int offset) {
        List<Node> read = candidates.stream()
                .map(candidate -> Coercion.beside(value.type(), candidate, zone))
                .toList();
        List<Node> values = Coercion.unify(results, "case", zone);
        return value.shared(subject -> choose(
                        read.stream()
                                .map(candidate -> Comparison.EQUAL.of(subject, candidate, zone, candidate.offset()))
                                .toList(),
                        values))
                .written(caseSql("case " + value.sql().text(), read, values), offset);
    }

    private static Sql caseSql(String start, List<Node> whens, List<Node> results) {
        StringBuilder text = new StringBuilder(start);
        for (int i = 0; i < whens.size(); i++) {
            text.append(" when ").append(whens.get(i).sql().text());
            text.append(" then ").append(results.get(i).sql().text());
        }
        Node otherwise = results.get(whens.size());
        return Sql.atom(
                text + (otherwise.isUntyped() ? "" : " else " + otherwise.sql().text()) + " end");
    }

    private static Node choose(List<Node> conditions, List<Node> results) {
        Type type = results.get(0).type();
        List<Node> inputs = Stream.concat(conditions.stream(), results.stream()).toList();
        Node.Evaluator evaluator = rows -> Choice.column(firstTrue(conditions, results, Node::evaluate, rows), type);
        return passingFractions(
                Node.of(type, results.stream().anyMatch(Node::nullable), false, inputs, evaluator),
                results,
                rows -> Fractions.chosen(firstTrue(conditions, results, Node::fractions, rows)));
    }

    private static <V> Choice<V> firstTrue(
            List<Node> conditions, List<Node> results, BiFunction<Node, Rows, V> evaluate, Rows rows) {
        Choice<V> choice = new Choice<>(rows);
        for (int i = 0; i < conditions.size() && choice.isOpen(); i++) {
            Node result = results.get(i);
            Column holds = conditions.get(i).evaluate(choice.openRows());
            choice.settle(holds::getBoolean, taken -> evaluate.apply(result, taken));
        }
        choice.settle(row -> true, taken -> evaluate.apply(results.get(conditions.size()), taken));
        return choice;
    }

    /** Choosing among rounded values gives the rounded choice, so fractions are chosen only if they are asked for. */
    private static Node passingFractions(Node choice, List<Node> candidates, Node.FractionEvaluator exact) {
        return candidates.stream().anyMatch(Node::isFraction) ? choice.withFraction(exact) : choice;
    }

    private static Node ifThenElse(Call call) {
        return searchedCase(call.arguments().subList(0, 1), call.arguments().subList(1, 3), call.zone(), call.offset());
    }

    private static Node coalesce(Call call) {
        List<Node> values = Coercion.unify(call.arguments(), call.name(), call.zone());
        Type type = values.get(0).type();
        Node rounded = Node.of(type, values.stream().allMatch(Node::nullable), false, values, rows -> {
            Column first = values.get(0).evaluate(rows);
            return first.mayHaveNulls()
                    ? Choice.column(firstNotNull(first, values, Node::evaluate, column -> column::isNull, rows), type)
                    : first;
        });
        Node.FractionEvaluator exact = rows -> Fractions.chosen(
                firstNotNull(values.get(0).fractions(rows), values, Node::fractions, some -> some::isNull, rows));
        return call.with(values).written(passingFractions(rounded, values, exact));
    }

    /** {@code first} is what the first of the nodes gives. */
    private static <V> Choice<V> firstNotNull(
            V first, List<Node> nodes, BiFunction<Node, Rows, V> evaluate, Function<V, IntPredicate> nulls, Rows rows) {
        Choice<V> choice = new Choice<>(rows);
        choice.settleUnlessNull(first, nulls.apply(first));
        for (int i = 1; i < nodes.size() && choice.isOpen(); i++) {
            V next = evaluate.apply(nodes.get(i), choice.openRows());
            choice.settleUnlessNull(next, nulls.apply(next));
        }
        return choice;
    }

    private static Node nullIf(Call call) {
        Node unwanted = Coercion.beside(call.type(0), call.argument(1), call.zone());
        Node result = call.argument(0)
                .shared(value -> choose(
                        List.of(Comparison.EQUAL.of(value, unwanted, call.zone(), call.offset())),
                        List.of(Node.literal(value.type(), null, call.offset()), value)));
        return call.with(List.of(call.argument(0), unwanted)).written(result);
    }

    /** The argument that beats all others. NULLs take no part. */
    private static Node extreme(Call call, Comparison beats) {
        List<Node> values = Coercion.unify(call.arguments(), call.name(), call.zone());
        Type type = values.get(0).type();
        Node rounded = Node.of(type, values.stream().allMatch(Node::nullable), false, values, rows -> {
            Column best = values.get(0).evaluate(rows);
            for (Node value : values.subList(1, values.size())) {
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
        Node.FractionEvaluator exact = rows -> values.stream()
                .map(value -> value.fractions(rows))
                .reduce((best, next) -> better(best, next, beats))
                .orElseThrow();
        return call.with(values).written(passingFractions(rounded, values, exact));
    }

    private static Fractions better(Fractions best, Fractions next, Comparison beats) {
        Column[] ranks = next.ranks(best);
        Column wins = beats.apply(ranks[0], ranks[1]);
        return Fractions.either(best, next, row -> wins.getBoolean(row) || best.isNull(row) ? next : best);
    }
}
