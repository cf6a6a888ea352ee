package dev.freshet.queueing.simulation;

import dev.freshet.queueing.flow.Residence;

/** The number of rows in one place, averaged over the measured time. */
final class QueueLength {
    private final EventScheduler world;
    private long present;
    private long departed;
    private double area;
    private double countedUntil;

    QueueLength(EventScheduler world) {
        this.world = world;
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
        departed += world.isMeasuring() ? count : 0;
    }

    private double mean() {
        countUntilNow();
        return area / world.duration();
    }

    Residence residence() {
        return new Residence(departed == 0 ? 0 : mean() * world.duration() / departed, mean());
    }

    private void countUntilNow() {
        if (world.isMeasuring()) {
            area += present * (world.now() - countedUntil);
            countedUntil = world.now();
        }
    }
}
