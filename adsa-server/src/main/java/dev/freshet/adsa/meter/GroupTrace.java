package dev.freshet.adsa.meter;

import dev.freshet.records.spec.GroupSpec;
import dev.freshet.warehouse.load.LoadedCommit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/** Follows blocks from the intake to one group's commits. It sees the loader from outside, hand-offs and all. */
final class GroupTrace {
    /** Behind a longer backlog, blocks go untraced. */
    private static final int MOST_BLOCKS = 1 << 14;

    private static final int MOST_COMMITS_IN_A_SLICE = 256;

    private record Delivered(BlockArrival block, long rows, long atMicros) {}

    private final GroupSpec group;
    private final long everyMicros;
    private final Deque<BlockArrival> inEngine = new ArrayDeque<>();
    private final Deque<Delivered> inLoader = new ArrayDeque<>();
    private long freeMicros;
    private long dueMicros;

    GroupTrace(GroupSpec group) {
        this.group = group;
        this.everyMicros = TimeUnit.MICROSECONDS.convert(group.every());
    }

    void taken(BlockArrival block) {
        if (inEngine.size() < MOST_BLOCKS) {
            inEngine.add(block);
        }
    }

    void delivered(long position, long rows, long nowMicros, MeterSlice slice) {
        while (!inEngine.isEmpty() && inEngine.element().position() <= position) {
            BlockArrival block = inEngine.remove();
            slice.tallies
                    .of(TalliedFigure.IN_ENGINE, group.name())
                    .add(block.rows(), seconds(block.takenMicros(), nowMicros));
            if (rows > 0 && inLoader.size() < MOST_BLOCKS) {
                inLoader.add(new Delivered(block, rows, nowMicros));
            }
        }
    }

    void committed(LoadedCommit commit, long nowMicros, MeterSlice slice) {
        long rows = commit.rows() + commit.rejects();
        if (rows == 0 || !holdsRowsThrough(commit.position())) {
            return;
        }
        long ready = Math.max(freeMicros, inLoader.element().atMicros());
        long callBegan = nowMicros - commit.commitNanos() / 1_000;
        // A commit that began before its turn was full, or was flushed.
        long began = dueMicros <= callBegan ? Math.max(ready, dueMicros) : ready;
        slice.tallies.of(TalliedFigure.COMMIT, group.name()).add((double) rows, seconds(began, nowMicros));
        slice.tallies.of(TalliedFigure.WRITTEN, group.name()).add((double) commit.rows(), (double)
                commit.writtenRows());
        CommitSeries series = slice.tallies.commitSeries(group.name());
        if (series.size() < MOST_COMMITS_IN_A_SLICE) {
            series.add(rows, nowMicros - began);
        }
        freeMicros = nowMicros;
        dueMicros = began + everyMicros;
        while (holdsRowsThrough(commit.position())) {
            loaded(inLoader.remove(), nowMicros, slice);
        }
    }

    boolean isEmpty() {
        return inEngine.isEmpty() && inLoader.isEmpty();
    }

    void forget() {
        inEngine.clear();
        inLoader.clear();
    }

    private boolean holdsRowsThrough(long position) {
        return !inLoader.isEmpty() && inLoader.element().block().position() <= position;
    }

    private void loaded(Delivered delivered, long nowMicros, MeterSlice slice) {
        BlockArrival block = delivered.block();
        slice.tallies
                .of(TalliedFigure.IN_LOADER, group.name())
                .add((double) delivered.rows(), seconds(delivered.atMicros(), nowMicros));
        slice.tallies.of(TalliedFigure.AGE, group.name()).add(block.rows(), seconds(block.meanMadeMicros(), nowMicros));
        slice.tallies.addAge(block.rows(), nowMicros - block.oneMadeMicros());
    }

    /** The clock may be set back. */
    static double seconds(long fromMicros, long toMicros) {
        return Math.max(0, toMicros - fromMicros) / 1e6;
    }
}
