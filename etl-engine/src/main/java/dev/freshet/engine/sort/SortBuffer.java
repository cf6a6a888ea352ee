package dev.freshet.engine.sort;

import dev.freshet.records.bytes.ByteWriter;

/**
 * Records in memory, and their stable sort. It is a merge sort written by hand, because the JDK sorts by a comparator
 * only what is an object each.
 */
final class SortBuffer {
    /** A record's place and its key's prefix, twice over while merging. */
    private static final int INDEX_BYTES = 2 * (Integer.BYTES + Long.BYTES);

    private record Index(int[] starts, long[] prefixes) {
        Index(int size) {
            this(new int[size], new long[size]);
        }
    }

    private final ByteWriter records = new ByteWriter();
    private int count;

    void add(ByteWriter record, int keyLength) {
        RecordCursor.write(record, keyLength, records);
        count++;
    }

    long sizeInBytes() {
        return records.size() + (long) count * INDEX_BYTES;
    }

    void clear() {
        records.clear();
        count = 0;
    }

    RecordCursor sorted() {
        byte[] bytes = records.array();
        int[] starts = sortedStarts();
        return new RecordCursor() {
            private int shown;

            @Override
            public boolean next() {
                if (shown == starts.length) {
                    return false;
                }
                show(bytes, starts[shown++]);
                return true;
            }
        };
    }

    private int[] sortedStarts() {
        Index index = new Index(count);
        for (int i = 0, at = 0; i < count; i++, at += RecordCursor.sizeAt(records.array(), at)) {
            index.starts[i] = at;
            index.prefixes[i] = RecordCursor.prefixAt(records.array(), at);
        }
        Index spare = new Index(count);
        for (int width = 1; width < count; width *= 2) {
            for (int from = 0; from < count; from += 2 * width) {
                merge(index, from, Math.min(count, from + width), Math.min(count, from + 2 * width), spare);
            }
            Index merged = spare;
            spare = index;
            index = merged;
        }
        return index.starts;
    }

    private void merge(Index source, int from, int middle, int to, Index target) {
        int left = from;
        int right = middle;
        for (int at = from; at < to; at++) {
            int taken = left == middle || (right < to && precedes(source, right, left)) ? right++ : left++;
            target.starts[at] = source.starts[taken];
            target.prefixes[at] = source.prefixes[taken];
        }
    }

    private boolean precedes(Index index, int one, int other) {
        return index.prefixes[one] != index.prefixes[other]
                ? index.prefixes[one] < index.prefixes[other]
                : RecordCursor.compare(records.array(), index.starts[one], records.array(), index.starts[other]) < 0;
    }
}
