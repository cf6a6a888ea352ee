package dev.freshet.flink.stage;

import dev.freshet.records.pack.RowPack;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** What one node has put out at a position, shard after shard, and the ranks that this earns each row. */
final class NodeResults {
    private final List<RowPack> packs = new ArrayList<>();
    private final int[] shards;
    private final int[] causes;
    private final boolean[] retractions;

    NodeResults(Map<Integer, List<RowPack>> byShard) {
        byShard.values().forEach(packs::addAll);
        int size = packs.stream().mapToInt(RowPack::size).sum();
        this.shards = new int[size];
        this.causes = new int[size];
        this.retractions = new boolean[size];
        int at = 0;
        for (Map.Entry<Integer, List<RowPack>> shard : byShard.entrySet()) {
            int number = shard.getKey();
            for (RowPack pack : shard.getValue()) {
                for (int row = 0; row < pack.size(); row++, at++) {
                    shards[at] = number;
                    causes[at] = pack.cause(row);
                    retractions[at] = pack.isRetraction(row);
                }
            }
        }
    }

    RowPack rows(ShuffleRoute.Cargo cargo) {
        return TaggedRows.concatRows(
                cargo.carried(), packs.stream().map(cargo::narrowed).toList());
    }

    /** For a stage of one shard, whose rows need only be counted. The notes are by cause. */
    RowTags inOrder(long[][] notes) {
        long[] turns = new long[causes.length];
        countTurns(0, causes.length, turns);
        return new RowTags(new long[causes.length], notesOfCauses(notes), new long[][] {turns});
    }

    /** Ranks each row behind the one that caused it. Rows with no cause come after all others, shard by shard. */
    RowTags behind(StageInput arrivals) {
        int[] parents = parents(arrivals.tags());
        long[][] inherited = RowTags.select(arrivals.tags().ranks(), parents);
        long[] turns = new long[parents.length];
        for (int from = 0, to = 1; to <= parents.length; to++) {
            if (to == parents.length || parents[to] != parents[from] || shards[to] != shards[from]) {
                countTurns(from, to, turns);
                if (parents[from] == RowTags.NO_ROW) {
                    Arrays.fill(inherited[0], from, to, Integer.MAX_VALUE);
                    Arrays.fill(inherited[1], from, to, shards[from]);
                } else {
                    alignHalves(arrivals, parents[from], from, to, turns);
                }
                from = to;
            }
        }
        long[][] ranks = Arrays.copyOf(inherited, inherited.length + 1);
        ranks[inherited.length] = turns;
        return new RowTags(
                new long[parents.length], notesOfCauses(arrivals.tags().notes()), ranks);
    }

    /** Each row's cause, but never an earlier one than that of the shard's previous row: a shard's order stands. */
    private int[] parents(RowTags arrived) {
        int[] parents = new int[causes.length];
        for (int row = 0; row < parents.length; row++) {
            int cause = causes[row];
            boolean known = cause >= 0 && cause < arrived.size() && arrived.shards()[cause] == shards[row];
            int previous = row > 0 && shards[row - 1] == shards[row] ? parents[row - 1] : 0;
            parents[row] = known && previous != RowTags.NO_ROW ? Math.max(previous, cause) : RowTags.NO_ROW;
        }
        return parents;
    }

    /** Numbers the rows from 1, an update's two as one. */
    private void countTurns(int from, int to, long[] turns) {
        long turn = 0;
        for (int row = from; row < to; row++) {
            boolean endsUpdate =
                    row > from && retractions[row - 1] && !retractions[row] && causes[row - 1] == causes[row];
            turns[row] = endsUpdate ? turn : ++turn;
        }
    }

    /**
     * An update's halves may have gone to two shards, under one rank. All that the first leads to must then come before
     * all that the second does, and where a retraction meets an addition between them, at turn 0, they are an update.
     */
    private void alignHalves(StageInput arrivals, int parent, int from, int to, long[] turns) {
        long shift = 0;
        if (arrivals.isLoneRetraction(parent)) {
            shift = turns[to - 1] + (retractions[to - 1] ? 0 : 1);
        } else if (arrivals.isLoneAddition(parent) && !retractions[from]) {
            shift = 1;
        }
        for (int row = from; row < to; row++) {
            turns[row] -= shift;
        }
    }

    private long[][] notesOfCauses(long[][] notes) {
        int[] known = new int[causes.length];
        Arrays.setAll(known, row -> causes[row] >= 0 && causes[row] < notes[0].length ? causes[row] : RowTags.NO_ROW);
        return RowTags.select(notes, known);
    }
}
