package dev.freshet.adsa.meter;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.util.Arrays;

/** The rows and times of one group's commits, in their order. Sums would not tell a slow spell from a large commit. */
public final class CommitSeries {
    private static final int MOST_STORED = 1 << 20;

    private int[] rows = new int[16];
    private int[] micros = new int[16];
    private int size;

    /** Both count as at least 1. */
    public void add(long commitRows, long commitMicros) {
        if (size == rows.length) {
            rows = Arrays.copyOf(rows, 2 * size);
            micros = Arrays.copyOf(micros, 2 * size);
        }
        rows[size] = clamped(commitRows);
        micros[size++] = clamped(commitMicros);
    }

    public void add(CommitSeries later) {
        for (int i = 0; i < later.size; i++) {
            add(later.rows[i], later.micros[i]);
        }
    }

    public int size() {
        return size;
    }

    public int rows(int commit) {
        return rows[commit];
    }

    public int micros(int commit) {
        return micros[commit];
    }

    void write(ByteWriter out) {
        out.writeUnsigned(size);
        for (int i = 0; i < size; i++) {
            out.writeUnsigned(rows[i]).writeUnsigned(micros[i]);
        }
    }

    static CommitSeries read(ByteReader in) {
        CommitSeries series = new CommitSeries();
        for (int left = in.readCount(MOST_STORED, "commits"); left > 0; left--) {
            series.add(in.readUnsigned(), in.readUnsigned());
        }
        return series;
    }

    private static int clamped(long figure) {
        return (int) Math.max(1, Math.min(Integer.MAX_VALUE, figure));
    }
}
