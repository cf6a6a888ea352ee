package dev.freshet.queueing.simulation;

import java.util.Arrays;

/** Numbered events by their time. It is a heap in two arrays, since a network near saturation takes billions of them. */
final class EventCalendar {
    private double[] times = new double[16];
    private int[] events = new int[16];
    private int size;

    /** The time of the next event, which is infinite if there is none. */
    double nextTime() {
        return size == 0 ? Double.POSITIVE_INFINITY : times[0];
    }

    void add(double time, int event) {
        if (size == times.length) {
            times = Arrays.copyOf(times, 2 * size);
            events = Arrays.copyOf(events, 2 * size);
        }
        int at = size++;
        while (at > 0 && times[(at - 1) / 2] > time) {
            at = fill(at, (at - 1) / 2);
        }
        times[at] = time;
        events[at] = event;
    }

    int removeNext() {
        int next = events[0];
        size--;
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            child += child + 1 < size && times[child + 1] < times[child] ? 1 : 0;
            if (times[child] >= times[size]) {
                break;
            }
            at = fill(at, child);
        }
        fill(at, size);
        return next;
    }

    /** Returns the place that is now free. */
    private int fill(int place, int from) {
        times[place] = times[from];
        events[place] = events[from];
        return from;
    }
}
