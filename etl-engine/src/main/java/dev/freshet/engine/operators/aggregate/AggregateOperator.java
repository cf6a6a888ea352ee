package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.expr.AggregateCall;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.engine.operators.aggregate.accumulator.Accumulator;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Recalling;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.KeyIndex;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds rows to their groups as they come, and puts out each touched group's net change when the log position ends. */
final class AggregateOperator implements Operator, Recalling, Adopting {
    private final GroupingSpec grouping;
    private final List<AggregateColumn> computed;
    private final List<AggregateColumn> onlyChecked;
    private final State stored;
    private final Map<String, State> valueCounts = new LinkedHashMap<>();
    private final GroupChanges changes;
    private final int groupsPerPack;
    private final ByteWriter key = new ByteWriter();
    private GroupTable touched;
    private int settled;
    private boolean hasEndedPosition;

    AggregateOperator(GroupingSpec grouping, OperatorContext context) {
        Map<Boolean, List<AggregateColumn>> byWanted = grouping.measures().stream()
                .collect(Collectors.groupingBy(measure -> context.isWanted(measure.name())));
        this.grouping = grouping;
        this.computed = byWanted.getOrDefault(true, List.of());
        this.onlyChecked = byWanted.getOrDefault(false, List.of()).stream()
                .filter(AggregateColumn::canFail)
                .toList();
        this.stored = context.state("groups");
        for (AggregateColumn measure : computed) {
            if (measure.countsValues(grouping.input().shape().changing())) {
                valueCounts.put(measure.name(), context.state("values of " + measure.name()));
            }
        }
        this.changes = new GroupChanges(grouping, computed, context.schema());
        this.groupsPerPack = Math.max(1, context.packSize() / 2);
        this.touched = newGroups();
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        add(operandsOfSound(rows, out), null);
    }

    @Override
    public void endPosition(Output out) {
        if (!hasEndedPosition && grouping.key().isEmpty()) {
            // The only group has a row from the first position on, even if nothing has come for it.
            touched.number(key.clear());
        }
        hasEndedPosition = true;
        if (touched.size() > 0) {
            resume(out);
        }
    }

    @Override
    public boolean hasMore() {
        return settled > 0;
    }

    @Override
    public void resume(Output out) {
        int end = Math.min(touched.size(), settled + groupsPerPack);
        for (; settled < end; settled++) {
            touched.settle(settled, changes, out);
        }
        out.emit(changes.build());
        if (settled == touched.size()) {
            touched = newGroups();
            settled = 0;
        }
    }

    @Override
    public void recall(Consumer<RowPack> sink) {
        stored.forEach(group -> {
            touched.list(touched.number(key.clear().write(group.key())), changes);
            if (touched.size() == groupsPerPack) {
                sink.accept(changes.build());
                touched = newGroups();
            }
        });
        sink.accept(changes.build());
        touched = newGroups();
    }

    @Override
    public List<String> needs() {
        return Stream.concat(grouping.by().stream(), computed.stream().map(AggregateColumn::name))
                .toList();
    }

    /** For an input that only accumulates. */
    @Override
    public void adopt(Rows totals, State unused) {
        for (AggregateColumn measure : computed) {
            if (measure.call().function() == AggregateCall.Function.AVG || measure.countsValues(false)) {
                throw new BadValueException(
                        measure + " cannot go on from its result alone; adopt a table with the rows too");
            }
        }
        totals.forEach(rows -> {
            GroupTable groups = newGroups();
            Column[] by = rows.columns(rows.schema().indexesOf(grouping.by()));
            int[] numbers = IntStream.range(0, rows.size())
                    .map(row -> groups.number(RowCodec.write(by, row, key.clear())))
                    .toArray();
            groups.startFrom(
                    numbers,
                    computed.stream()
                            .map(measure -> rows.column(measure.name()))
                            .toList());
        });
    }

    /** The operands of the rows whose arguments can be computed. The others are rejected. */
    AggregateInputs operandsOfSound(RowPack rows, Output out) {
        RowFailures failures = new RowFailures();
        AggregateInputs operands = operands(rows, failures);
        out.rejectFailed(rows, failures);
        return failures.isEmpty()
                ? operands
                : operands.select(IntStream.range(0, rows.size())
                        .filter(row -> !failures.has(row))
                        .toArray());
    }

    AggregateInputs operands(RowPack rows, RowFailures failures) {
        List<Column> arguments = computed.stream()
                .flatMap(measure -> measure.arguments(rows, failures).stream())
                .toList();
        onlyChecked.forEach(measure -> measure.arguments(rows, failures));
        return new AggregateInputs(grouping.by().stream().map(rows::column).toList(), arguments, rows);
    }

    /** {@code windowStarts} names each row's window, where there are windows. */
    void add(AggregateInputs operands, long @Nullable [] windowStarts) {
        Column[] by = operands.by().toArray(Column[]::new);
        int[] groups = new int[operands.rows().size()];
        for (int row = 0; row < groups.length; row++) {
            key.clear();
            if (windowStarts != null) {
                key.writeOrderedLong(windowStarts[row]);
            }
            groups[row] = touched.number(RowCodec.write(by, row, key));
        }
        touched.add(groups, operands.signs(), operands.arguments());
    }

    /** All that it remembers. Every key starts with that of a group. */
    List<State> states() {
        return Stream.concat(Stream.of(stored), valueCounts.values().stream()).toList();
    }

    GroupTable newGroups() {
        return new GroupTable(stored, this::newAccumulators);
    }

    GroupChanges changes() {
        return changes;
    }

    /** The columns of {@link AggregateInputs#arguments}. */
    Schema argumentSchema() {
        List<Type> types = computed.stream()
                .flatMap(measure -> measure.argumentTypes().stream())
                .toList();
        return new Schema(IntStream.range(0, types.size())
                .mapToObj(index -> new Field("argument_" + index, types.get(index), true))
                .toList());
    }

    private List<Accumulator> newAccumulators(KeyIndex groupKeys) {
        return computed.stream()
                .map(measure -> measure.newAccumulator(groupKeys, valueCounts.get(measure.name())))
                .toList();
    }
}
