package dev.freshet.engine.flow;

import java.util.Arrays;

/**
 * Knows which of a fixed number of places has the highest score, as scores change. Of equal scores the later place wins.
 *
 * <p>It is a tournament tree, in which a change costs one match for each level. The JDK's heap would need a search to
 * change a score, and its sorted set an allocation.
 */
final class TournamentTree {
    private static final double ABSENT = Double.NEGATIVE_INFINITY;

    private final double[] scores;
    /** Node 1 is the final, and the players of node n are the winners of 2n and 2n + 1. The second half are the places. */
    private final int[] winners;

    TournamentTree(int places) {
        int leaves = Integer.highestOneBit(2 * places - 1);
        scores = new double[leaves];
        winners = new int[2 * leaves];
        Arrays.fill(scores, ABSENT);
        for (int node = winners.length - 1; node > 0; node--) {
            winners[node] = node >= leaves ? node - leaves : winners[2 * node + 1];
        }
    }

    void put(int place, double score) {
        if (scores[place] == score) {
            return;
        }
        scores[place] = score;
        for (int node = (scores.length + place) / 2; node > 0; node /= 2) {
            int earlier = winners[2 * node];
            int later = winners[2 * node + 1];
            winners[node] = scores[earlier] > scores[later] ? earlier : later;
        }
    }

    void remove(int place) {
        put(place, ABSENT);
    }

    boolean isEmpty() {
        return scores[best()] == ABSENT;
    }

    int best() {
        return winners[1];
    }
}
