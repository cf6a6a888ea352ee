package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.expr.AggregateCall;
import dev.freshet.engine.expr.Expression;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.operators.aggregate.accumulator.Accumulator;
import dev.freshet.engine.operators.aggregate.accumulator.CountAccumulator;
import dev.freshet.engine.operators.aggregate.accumulator.DecimalSum;
import dev.freshet.engine.operators.aggregate.accumulator.DistinctAccumulator;
import dev.freshet.engine.operators.aggregate.accumulator.DoubleSum;
import dev.freshet.engine.operators.aggregate.accumulator.MinMaxAccumulator;
import dev.freshet.engine.operators.aggregate.accumulator.QuotientSum;
import dev.freshet.engine.operators.aggregate.accumulator.SortKey;
import dev.freshet.engine.operators.aggregate.accumulator.ValueCounts;
import dev.freshet.engine.state.State;
import dev.freshet.records.bytes.KeyIndex;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column whose value is an aggregate of its group's rows. */
record AggregateColumn(String name, AggregateCall call) {
    Field field() {
        return new Field(name, call.type(), call.function() != AggregateCall.Function.COUNT);
    }

    Set<String> inputColumns() {
        Expression argument = call.argument();
        return argument == null ? Set.of() : argument.columns();
    }

    /** Whether it can reject rows, and so counts even where nothing reads its value. */
    boolean canFail() {
        Expression argument = call.argument();
        return argument != null && argument.canFail();
    }

    /** The types of its {@link #arguments}. */
    List<Type> argumentTypes() {
        return call.argument() == null
                ? List.of(Type.BOOLEAN)
                : expressions().map(Expression::type).toList();
    }

    /** Each row's argument, and then its residue if it has one. For {@code count(*)} it is any value but NULL. */
    List<Column> arguments(RowPack rows, RowFailures failures) {
        return call.argument() == null
                ? List.of(Column.constant(Type.BOOLEAN, true, rows.size()))
                : expressions().map(each -> each.evaluate(rows, failures)).toList();
    }

    private Stream<Expression> expressions() {
        return Stream.concat(Stream.ofNullable(call.argument()), Stream.ofNullable(call.residue()));
    }

    /** Whether a running value is not enough, and each group's values must be counted too. */
    boolean countsValues(boolean changingInput) {
        return switch (call.function()) {
            case MIN, MAX -> changingInput;
            case COUNT, SUM, AVG -> call.distinct();
        };
    }

    /** {@code valueCounts} is given where it {@link #countsValues}. */
    Accumulator newAccumulator(KeyIndex groupKeys, @Nullable State valueCounts) {
        Expression argument = call.argument();
        if (argument == null) {
            return new CountAccumulator();
        }
        Type type = argument.type();
        SortKey order = new SortKey(type, call.function() == AggregateCall.Function.MAX);
        ValueCounts values = valueCounts == null ? null : new ValueCounts(valueCounts, groupKeys, order);
        boolean averages = call.function() == AggregateCall.Function.AVG;
        if (call.residue() != null) {
            return new QuotientSum(type.scale(), averages);
        }
        Accumulator function = switch (call.function()) {
            case COUNT -> new CountAccumulator();
            case SUM, AVG -> type.isExactNumber() ? new DecimalSum(type.scale(), averages) : new DoubleSum(averages);
            case MIN, MAX -> new MinMaxAccumulator(order, values);
        };
        return call.distinct() && values != null ? new DistinctAccumulator(values, function) : function;
    }
}
