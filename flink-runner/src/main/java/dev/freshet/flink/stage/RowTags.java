package dev.freshet.flink.stage;

import dev.freshet.records.block.Origin;
import dev.freshet.records.block.Origins;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * What travels with rows beside their values: the shard that each is for, the notes on the change that led to it, and
 * its rank.
 *
 * <p>A rank is a list of numbers, compared in turn. It starts with the rank of the row that this one was made from, so
 * sorting by it puts the rows of all shards in an order that one operator could have given them. The two halves of an
 * update have the same rank, and no other rows do.
 *
 * @param notes {@link #ORIGIN}, {@link #LINE}, {@link #SOURCE_TIME}, and then each recalled column
 */
record RowTags(long[] shards, long[][] notes, long[][] ranks) {
    /** An index into {@link InputPosition#origins}. */
    static final int ORIGIN = 0;

    static final int LINE = 1;
    static final int SOURCE_TIME = 2;
    static final int FIRST_RECALLED = 3;
    static final long UNKNOWN = Long.MIN_VALUE;

    /** Stands for a row that there is not, of which every note is unknown. */
    static final int NO_ROW = -1;

    /** Shorter ranks are filled up with zeros. */
    static RowTags concat(List<RowTags> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        int size = parts.stream().mapToInt(RowTags::size).sum();
        int depth = parts.stream().mapToInt(part -> part.ranks.length).max().orElseThrow();
        RowTags all = new RowTags(new long[size], new long[parts.get(0).notes.length][size], new long[depth][size]);
        int at = 0;
        for (RowTags part : parts) {
            System.arraycopy(part.shards, 0, all.shards, at, part.size());
            copy(part.notes, all.notes, at);
            copy(part.ranks, all.ranks, at);
            at += part.size();
        }
        return all;
    }

    static long[][] select(long[][] columns, int[] rows) {
        long[][] selected = new long[columns.length][];
        Arrays.setAll(selected, column -> select(columns[column], rows));
        return selected;
    }

    int size() {
        return shards.length;
    }

    RowTags select(int[] rows) {
        return new RowTags(select(shards, rows), select(notes, rows), select(ranks, rows));
    }

    Origins origins(InputPosition position) {
        Origins.Builder origins = new Origins.Builder();
        for (int row = 0; row < size(); row++) {
            long origin = notes[ORIGIN][row];
            long line = notes[LINE][row];
            origins.add(
                    position.number(),
                    origin == UNKNOWN
                            ? ""
                            : position.origins().get((int) origin).name(),
                    line == UNKNOWN ? Origin.NO_LINE : line);
        }
        return origins.build();
    }

    int compareRanks(int first, int second) {
        for (long[] rank : ranks) {
            if (rank[first] != rank[second]) {
                return Long.compare(rank[first], rank[second]);
            }
        }
        return 0;
    }

    /** The shards, the notes and the ranks. */
    List<long[]> columns() {
        List<long[]> columns = new ArrayList<>();
        columns.add(shards);
        Collections.addAll(columns, notes);
        Collections.addAll(columns, ranks);
        return columns;
    }

    private static long[] select(long[] values, int[] rows) {
        long[] selected = new long[rows.length];
        for (int i = 0; i < rows.length; i++) {
            selected[i] = rows[i] == NO_ROW ? UNKNOWN : values[rows[i]];
        }
        return selected;
    }

    private static void copy(long[][] from, long[][] to, int at) {
        for (int column = 0; column < from.length; column++) {
            System.arraycopy(from[column], 0, to[column], at, from[column].length);
        }
    }
}
