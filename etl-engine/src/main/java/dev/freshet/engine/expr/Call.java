package dev.freshet.engine.expr;

import dev.freshet.records.pack.Column;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** A call of a function with checked arguments, and the usual ways to make a node of it. */
record Call(String name, List<Node> arguments, ZoneId zone, int offset) {
    Node argument(int index) {
        return arguments.get(index);
    }

    Type type(int index) {
        return argument(index).type();
    }

    boolean has(int index) {
        return index < arguments.size();
    }

    /** A function that is NULL where an argument is, and otherwise always has a value. */
    Node total(Type type, RowFunction function) {
        return strict(type, false, function);
    }

    /** A function that is NULL where an argument is, and may fail a row. */
    Node partial(Type type, RowFunction function) {
        return strict(type, true, function);
    }

    Node strict(Type type, boolean canFail, RowFunction function) {
        return perPack(type, canFail, () -> function);
    }

    /** The same for a function with a buffer or other state, which is made anew for each pack. */
    Node perPack(Type type, boolean canFail, Supplier<RowFunction> function) {
        return written(
                Node.strict(type, canFail, arguments, rows -> function.get().strictly(type, rows, evaluate(rows))));
    }

    /** A function of the first argument's unrounded values, which is NULL where they are and otherwise has a value. */
    Node ofFraction(Type type, BiFunction<Fractions, Rows, Column> function) {
        Node.Evaluator evaluator = rows -> function.apply(argument(0).fractions(rows), rows);
        return written(Node.strict(type, false, arguments, evaluator).carryingQuotient());
    }

    Column[] evaluate(Rows rows) {
        Column[] columns = new Column[arguments.size()];
        Arrays.setAll(columns, index -> argument(index).evaluate(rows));
        return columns;
    }

    Call with(List<Node> otherArguments) {
        return new Call(name, otherArguments, zone, offset);
    }

    /** Gives a node this call's text and place. */
    Node written(Node node) {
        return node.written(Sql.call(name, arguments), offset);
    }
}
