package dev.freshet.adsa.schedule;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts waiting jobs on free tracks. A job that has started keeps its track until it ends. */
final class JobDispatcher {
    private final LocalOrder order;
    private final List<UpdateTask> waiting = new ArrayList<>();
    private final List<BusyTime> busyTimes;
    private final BitSet free;

    /** The free tracks on which no waiting job is at home. */
    private final BitSet unwanted = new BitSet();

    JobDispatcher(LocalOrder order, int tracks, long nowNanos) {
        this.order = order;
        this.free = TaskPlacement.range(0, tracks);
        this.busyTimes =
                Stream.generate(() -> new BusyTime(nowNanos)).limit(tracks).toList();
    }

    void release(UpdateTask task, long nowNanos) {
        task.released(nowNanos);
        waiting.add(task);
    }

    /** Starts the first job in order that has a track to run on, if there is one. */
    @Nullable
    UpdateTask startNext(long nowNanos) {
        UpdateTask first = free.isEmpty() ? null : firstThatFits(nowNanos);
        if (first != null) {
            waiting.remove(first);
            first.state = UpdateTask.State.RUNNING;
            first.startedNanos = nowNanos;
            first.track = trackFor(first.placement);
            free.clear(first.track);
            busyTimes.get(first.track).set(true, nowNanos);
        }
        return first;
    }

    /** Ends the task's job, whether it waits or runs. */
    void end(UpdateTask task, long nowNanos) {
        if (task.state == UpdateTask.State.RUNNING) {
            free.set(task.track);
            busyTimes.get(task.track).set(false, nowNanos);
        } else if (task.state == UpdateTask.State.WAITING) {
            waiting.remove(task);
        }
        task.state = UpdateTask.State.IDLE;
    }

    double utilisation(int track, long nowNanos) {
        return busyTimes.get(track).share(nowNanos);
    }

    private @Nullable UpdateTask firstThatFits(long nowNanos) {
        unwanted.clear();
        unwanted.or(free);
        for (int i = 0; i < waiting.size() && waiting.get(i).placement.yields() && !unwanted.isEmpty(); i++) {
            unwanted.andNot(waiting.get(i).placement.home());
        }
        UpdateTask first = null;
        double firstRank = 0;
        for (UpdateTask task : waiting) {
            if (task.placement.home().intersects(free) || task.placement.away().intersects(unwanted)) {
                double rank = order.rank(task, nowNanos);
                if (first == null
                        || rank < firstRank
                        || (rank == firstRank && order.dueNanos(task) < order.dueNanos(first))) {
                    first = task;
                    firstRank = rank;
                }
            }
        }
        return first;
    }

    /** At home the last, which leaves the tracks that shorter jobs have to them; away the first, for the like reason. */
    private int trackFor(TaskPlacement placement) {
        for (int track = free.length() - 1; track >= 0; track = free.previousSetBit(track - 1)) {
            if (placement.home().get(track)) {
                return track;
            }
        }
        int track = unwanted.nextSetBit(0);
        while (!placement.away().get(track)) {
            track = unwanted.nextSetBit(track + 1);
        }
        return track;
    }
}
