package dev.freshet.engine.expr;

import static dev.freshet.engine.expr.Trees.arguments;
import static dev.freshet.engine.expr.Trees.isLeaf;
import static dev.freshet.engine.expr.Trees.isPlain;
import static dev.freshet.engine.expr.Trees.unwrap;

import dev.freshet.records.Messages;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.Model;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.TrimFunction;

/** Binds what is written like a call: functions, aggregates and intervals. */
final class CallBinder {
    private final Binder binder;
    private final Leaves leaves;
    private final ZoneId zone;

    CallBinder(Binder binder, Leaves leaves, ZoneId zone) {
        this.binder = binder;
        this.leaves = leaves;
        this.zone = zone;
    }

    AggregateCall aggregate(Model root) {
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
        Node argument =
                (adds ? Parameter.NUMBER : Parameter.ANY).accept(binder.bind(arguments.get(0)), name.keyword(), zone);
        boolean distinct = call.isDistinct() && (adds || function == AggregateCall.Function.COUNT);
        return new AggregateCall(function, distinct, new Expression(argument, leaves.columnsRead()));
    }

    Node extract(ExtractExpression extract) {
        int offset = leaves.offsetOf("extract");
        Token field = leaves.take(extract.getName());
        Node name = Literals.typed(field.text(), Type.TEXT, zone, field.offset());
        return Functions.call("date_part", zone, offset, name, binder.bind(extract.getExpression()));
    }

    Node trim(TrimFunction tree) {
        int offset = leaves.offsetOf("trim");
        String name = tree.getTrimSpecification() == TrimFunction.TrimSpecification.LEADING
                ? "ltrim"
                : tree.getTrimSpecification() == TrimFunction.TrimSpecification.TRAILING ? "rtrim" : "trim";
        List<Node> arguments = new ArrayList<>(binder.bindAll(Stream.of(tree.getExpression(), tree.getFromExpression())
                .filter(Objects::nonNull)
                .toList()));
        if (tree.isUsingFromKeyword()) {
            Collections.reverse(arguments);
        }
        return Functions.named(name, offset).call(arguments, zone, offset);
    }

    Node call(Function tree) {
        if (!isPlain(tree)) {
            return keywordCall(tree);
        }
        Token name = leaves.take(tree.getName());
        List<? extends Model> trees = arguments(tree);
        if (name.is("interval")) {
            throw Interval.misplaced(name);
        } else if ((name.is("date_add") || name.is("date_sub")) && trees.size() == 2 && isInterval(trees.get(1))) {
            return Interval.shift(
                    binder.bind(trees.get(0)), interval(trees.get(1)), name.is("date_sub"), zone, name.offset());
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
            arguments.add(unit == null ? binder.bind(argument) : Node.literal(Type.TEXT, unit.text(), unit.offset()));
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
                .call(binder.bindAll(named == null ? arguments(tree) : named), zone, offset);
    }

    boolean isInterval(Model wrapped) {
        Model tree = unwrap(wrapped);
        return tree instanceof Function call
                ? isPlain(call) && leaves.peek(call.getName(), 0).is("interval")
                : isLeaf(tree)
                        && leaves.peek(tree.toString(), 0).is("interval")
                        && leaves.peek(tree.toString(), 1).kind() == Token.Kind.STRING;
    }

    List<Interval> interval(Model wrapped) {
        Model tree = unwrap(wrapped);
        if (!(tree instanceof Function call)) {
            return Interval.parse(leaves.peek(tree.toString(), 1));
        }
        List<? extends Model> parts = arguments(call);
        if (parts.size() != 2) {
            throw leaves.take(call.getName()).error("write an interval as in interval 3 day");
        }
        return List.of(
                Interval.of(binder.bind(parts.get(0)), leaves.take(parts.get(1).toString())));
    }
}
