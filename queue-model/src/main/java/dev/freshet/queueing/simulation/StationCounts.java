package dev.freshet.queueing.simulation;

/** What one run saw at one station, over the measured time. */
final class StationCounts {
    long offered;
    long blocked;
    long waited;
    long served;
    double jobTime;
    double emptyTime;
    /** Over the number of servers. */
    double busyTime;

    /** 0 where nothing was there to be counted. */
    static double ratio(double sum, long count) {
        return count == 0 ? 0 : sum / count;
    }
}
