package dev.freshet.engine.sort;

import dev.freshet.records.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * Sorts records by the unsigned bytes of their keys; those with equal keys stay in the order in which they came. It
 * can be read once.
 *
 * <p>Each full buffer goes to disk as a sorted run. As soon as there are enough runs of one generation for a merge,
 * they become one of the next, so the number of open files grows only with the logarithm of the input.
 */
public final class ExternalSorter implements RecordStore {
    private static final int LEAST_FAN_IN = 4;
    private static final int GREATEST_FAN_IN = 128;

    private record Run(SpillingList records, int generation) {}

    private final Scratch scratch;
    private final int fanIn;
    private final List<Run> runs = new ArrayList<>();
    private SortBuffer buffer = new SortBuffer();

    public ExternalSorter(Scratch scratch) {
        this.scratch = scratch;
        this.fanIn =
                Math.max(LEAST_FAN_IN, Math.min(GREATEST_FAN_IN, scratch.bufferBytes() / SpillingList.BLOCK_BYTES));
    }

    @Override
    public void add(ByteWriter record, int keyLength) {
        buffer.add(record, keyLength);
        if (buffer.sizeInBytes() >= scratch.bufferBytes()) {
            spill();
            while (runs.size() >= fanIn && generationOfLast(fanIn) == generationOfLast(1)) {
                mergeLast(fanIn);
            }
        }
    }

    @Override
    public RecordCursor read() {
        if (runs.isEmpty()) {
            return buffer.sorted();
        }
        spill();
        buffer = new SortBuffer();
        while (runs.size() > fanIn) {
            mergeLast(Math.min(fanIn, runs.size() - fanIn + 1));
        }
        return takeLast(runs.size());
    }

    private void spill() {
        runs.add(new Run(SpillingList.onDisk(buffer.sorted(), scratch), 0));
        buffer.clear();
    }

    /** Only neighbours are merged, which keeps the sort stable. */
    private void mergeLast(int count) {
        int generation = generationOfLast(count) + 1;
        SpillingList merged = SpillingList.onDisk(takeLast(count), scratch);
        runs.add(new Run(merged, generation));
    }

    private int generationOfLast(int count) {
        return runs.get(runs.size() - count).generation();
    }

    private MergeCursor takeLast(int count) {
        List<Run> last = runs.subList(runs.size() - count, runs.size());
        MergeCursor merge = new MergeCursor(last.stream().map(Run::records).toList());
        last.clear();
        return merge;
    }
}
