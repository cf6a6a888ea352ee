package dev.freshet.engine.operators.aggregate;

import dev.freshet.engine.sort.ExternalSorter;
import dev.freshet.engine.sort.RecordCursor;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.step.BlockingOperator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.KeyIndex;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates an input that ends. The first groups to arrive are totalled in memory, as far as they have room. The rows
 * of all others are sorted by group, and totalled a few groups at a time once the input has ended.
 *
 * <pre>
 * key   = the grouping columns
 * value = whether the row is a retraction, then each computed measure's argument
 * </pre>
 */
final class SortedAggregation implements BlockingOperator {
    private final AggregateOperator aggregation;
    private final long residentBytes;
    private final int packSize;
    private final ExternalSorter sorter;
    private final ByteWriter record = new ByteWriter();
    private final PackBuilder arguments;
    private GroupTable groups;
    private int finished;
    private boolean full;
    private @Nullable RecordCursor sorted;
    private boolean hasRecord;

    /** With no {@code residentBytes} every row is sorted. */
    SortedAggregation(GroupingSpec grouping, long residentBytes, OperatorContext context, Scratch scratch) {
        this.aggregation = new AggregateOperator(grouping, context);
        this.residentBytes = residentBytes;
        this.packSize = context.packSize();
        this.sorter = new ExternalSorter(scratch);
        this.arguments = new PackBuilder(aggregation.argumentSchema());
        this.groups = aggregation.newGroups();
        if (grouping.by().isEmpty()) {
            // The only group has a row even if nothing comes for it.
            groups.number(record);
        }
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        AggregateInputs operands = aggregation.operandsOfSound(rows, out);
        Column[] by = operands.by().toArray(Column[]::new);
        Column[] values = operands.arguments().toArray(Column[]::new);
        int[] weights = operands.signs();
        int[] numbers = new int[weights.length];
        // Once a group has been turned away, no other may be let in: it could be the same.
        full |= groups.sizeInBytes() >= residentBytes;
        for (int row = 0; row < numbers.length; row++) {
            int keyLength = RowCodec.write(by, row, record.clear()).size();
            numbers[row] = full ? groups.find(record) : groups.number(record);
            if (numbers[row] == KeyIndex.ABSENT) {
                sorter.add(RowCodec.write(values, row, record.writeBoolean(weights[row] < 0)), keyLength);
                numbers[row] = 0;
                weights[row] = 0;
            }
        }
        if (groups.size() > 0) {
            groups.add(numbers, weights, operands.arguments());
        }
    }

    @Override
    public boolean emitNext(Output out) {
        if (finished == groups.size()) {
            totalNextGroups();
        }
        GroupChanges results = aggregation.changes();
        int end = Math.min(groups.size(), finished + packSize);
        for (; finished < end && results.sizeInBytes() < PACK_BYTES; finished++) {
            groups.finish(finished, results, out);
        }
        out.emit(results.build());
        return groups.size() > 0;
    }

    private void totalNextGroups() {
        groups = aggregation.newGroups();
        finished = 0;
        if (sorted == null) {
            sorted = sorter.read();
            hasRecord = sorted.next();
        }
        long bytes = 0;
        while (hasRecord && (hasRoom(bytes) || sorted.hasKey(record))) {
            bytes += totalPack(sorted, bytes);
        }
    }

    /** Totals a pack of rows, and returns their size. With no room for another group, it only ends the last one. */
    private long totalPack(RecordCursor rows, long bytesBefore) {
        int[] numbers = new int[packSize];
        int[] signs = new int[packSize];
        long bytes = 0;
        while (hasRecord
                && arguments.size() < packSize
                && bytes < PACK_BYTES
                && (hasRoom(bytesBefore + bytes) || rows.hasKey(record))) {
            ByteReader value = rows.value();
            bytes += value.remaining();
            numbers[arguments.size()] = groups.number(rows.copyKeyTo(record));
            signs[arguments.size()] = value.readBoolean() ? -1 : 1;
            RowCodec.read(value, arguments, 0, arguments.schema().size());
            arguments.endRow();
            hasRecord = rows.next();
        }
        RowPack pack = arguments.build();
        groups.add(Arrays.copyOf(numbers, pack.size()), Arrays.copyOf(signs, pack.size()), pack.columns());
        return bytes;
    }

    private boolean hasRoom(long argumentBytes) {
        return groups.size() < packSize && groups.sizeInBytes() + argumentBytes < 4L * PACK_BYTES;
    }
}
