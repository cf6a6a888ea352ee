package dev.freshet.queueing.simulation;

import dev.freshet.queueing.flow.Residence;

/** The number of rows in one place, averaged over the measured time. */
final class QueueLength {
    private final EventScheduler scheduler;
    private long present;
    private long departed;
    private double area;
    private double countedUntil;

    QueueLength(EventScheduler scheduler) {
        this.scheduler = scheduler;
    }

    long present() {
        return present;
    }

    void enter(long count) {
        countUntilNow();
        present += count;
    }

    void leave(long count) {
        enter(-count);
        departed += scheduler.isMeasuring() ? count : 0;
    }

    private double mean() {
        countUntilNow();
        return area / scheduler.duration();
    }

    Residence residence() {
        return new Residence(departed == 0 ? 0 : mean() * scheduler.duration() / departed, mean());
    }

    private void countUntilNow() {
        if (scheduler.isMeasuring()) {
            area += present * (scheduler.now() - countedUntil);
            countedUntil = scheduler.now();
        }
    }
}
