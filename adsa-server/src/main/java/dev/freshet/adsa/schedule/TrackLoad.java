package dev.freshet.adsa.schedule;

/**
 * The tasks that are at home on one track, summed up.
 *
 * @param longestJobNanos Emax
 * @param shortestPeriodNanos Pmin; infinite if there are no tasks
 * @param demand U, the sum of their utilisations
 */
public record TrackLoad(int tasks, double longestJobNanos, double shortestPeriodNanos, double demand) {
    static final TrackLoad NONE = new TrackLoad(0, 0, Double.POSITIVE_INFINITY, 0);

    /** With one more task, of which this track takes the given share. */
    TrackLoad with(UpdateTask task, double share) {
        return new TrackLoad(
                tasks + 1,
                Math.max(longestJobNanos, task.costNanos()),
                Math.min(shortestPeriodNanos, task.periodNanos()),
                demand + share * task.utilisation());
    }

    /** EDF without preemption meets every deadline while this is not negative: U ≤ 1 − Emax/Pmin. */
    double slack() {
        return 1 - longestJobNanos / shortestPeriodNanos - demand;
    }
}
