package dev.freshet.adsa.schedule;

import java.util.BitSet;

/**
 * Where a task's jobs may run.
 *
 * @param home the tracks that they take first
 * @param away those that they may take while all of these are busy
 * @param yields whether they leave such a track to any waiting job that is at home there
 */
record TaskPlacement(BitSet home, BitSet away, boolean yields) {
    static TaskPlacement within(int from, int to) {
        return new TaskPlacement(range(from, to), new BitSet(), false);
    }

    static BitSet range(int from, int to) {
        BitSet tracks = new BitSet();
        tracks.set(from, to);
        return tracks;
    }
}
