package dev.freshet.engine.expr.functions;

import dev.freshet.engine.expr.typed.CanonicalSql;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.engine.expr.vector.FractionColumn;
import dev.freshet.engine.expr.vector.RowFunction;
import dev.freshet.engine.expr.vector.RowSelection;
import dev.freshet.records.pack.Column;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** A call of a function with checked arguments, and the usual ways to make a node of it. */
record BoundCall(String name, List<TypedNode> arguments, ZoneId zone, int offset) {
    TypedNode argument(int index) {
        return arguments.get(index);
    }

    Type type(int index) {
        return argument(index).type();
    }

    boolean has(int index) {
        return index < arguments.size();
    }

    /** A function that is NULL where an argument is, and otherwise always has a value. */
    TypedNode total(Type type, RowFunction function) {
        return strict(type, false, function);
    }

    /** A function that is NULL where an argument is, and may fail a row. */
    TypedNode partial(Type type, RowFunction function) {
        return strict(type, true, function);
    }

    TypedNode strict(Type type, boolean canFail, RowFunction function) {
        return perPack(type, canFail, () -> function);
    }

    /** The same for a function with a buffer or other state, which is made anew for each pack. */
    TypedNode perPack(Type type, boolean canFail, Supplier<RowFunction> function) {
        return written(TypedNode.strict(
                type, canFail, arguments, rows -> function.get().strictly(type, rows, evaluate(rows))));
    }

    /** A function of the first argument's unrounded values, which is NULL where they are and otherwise has a value. */
    TypedNode ofFraction(Type type, BiFunction<FractionColumn, RowSelection, Column> function) {
        TypedNode.Evaluator evaluator = rows -> function.apply(argument(0).fractions(rows), rows);
        return written(TypedNode.strict(type, false, arguments, evaluator).carryingQuotient());
    }

    Column[] evaluate(RowSelection rows) {
        Column[] columns = new Column[arguments.size()];
        Arrays.setAll(columns, index -> argument(index).evaluate(rows));
        return columns;
    }

    BoundCall with(List<TypedNode> otherArguments) {
        return new BoundCall(name, otherArguments, zone, offset);
    }

    /** Gives a node this call's text and place. */
    TypedNode written(TypedNode node) {
        return node.written(CanonicalSql.call(name, arguments), offset);
    }
}
