package dev.freshet.adsa.watch;

import dev.freshet.warehouse.load.LoadedCommit;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A group's commits that carried rows. A commit's freshness is the time from the staging of its oldest row to its end.
 *
 * @param byFreshness how many fell under each of {@link #BOUNDS_SECONDS} and no earlier one
 */
public record CommitTotals(long count, long rows, double freshnessSeconds, List<Long> byFreshness) {
    static final List<Double> BOUNDS_SECONDS = List.of(
            0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 60.0, 600.0, Double.POSITIVE_INFINITY);
    static final CommitTotals NONE = new CommitTotals(0, 0, 0, Collections.nCopies(BOUNDS_SECONDS.size(), 0L));

    CommitTotals and(LoadedCommit commit, double freshness) {
        if (commit.rows() == 0) {
            return this;
        }
        long bucket = BOUNDS_SECONDS.stream().filter(bound -> bound < freshness).count();
        return new CommitTotals(
                count + 1,
                rows + commit.rows(),
                freshnessSeconds + freshness,
                IntStream.range(0, byFreshness.size())
                        .mapToObj(i -> byFreshness.get(i) + (i == bucket ? 1 : 0))
                        .toList());
    }
}
