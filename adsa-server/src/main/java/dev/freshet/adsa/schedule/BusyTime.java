package dev.freshet.adsa.schedule;

import java.time.Duration;

/** The share of time in which a track was busy, where the last ten seconds or so count most. */
final class BusyTime {
    private static final double HORIZON_NANOS = Duration.ofSeconds(10).toNanos();

    private long lastNanos;
    private boolean busy;
    private double busyWeight;
    private double allWeight;

    BusyTime(long nowNanos) {
        lastNanos = nowNanos;
    }

    void set(boolean nowBusy, long nowNanos) {
        double gained = -Math.expm1((lastNanos - nowNanos) / HORIZON_NANOS);
        busyWeight += gained * ((busy ? 1 : 0) - busyWeight);
        allWeight += gained * (1 - allWeight);
        busy = nowBusy;
        lastNanos = nowNanos;
    }

    double share(long nowNanos) {
        set(busy, nowNanos);
        return allWeight == 0 ? 0 : busyWeight / allWeight;
    }
}
