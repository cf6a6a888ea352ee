package dev.freshet.adsa.schedule;

import static dev.freshet.adsa.schedule.TaskPlacement.range;

import dev.freshet.pipeline.sections.UpdateSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** Gives each task its {@link TaskPlacement}, by what has been learnt of costs and periods so far. */
record TrackAssignment(UpdateSettings.Tracks strategy, int tracks) {
    void place(List<UpdateTask> tasks) {
        switch (strategy) {
            case GLOBAL -> {
                TaskPlacement anywhere = TaskPlacement.within(0, tracks);
                tasks.forEach(task -> task.placement = anywhere);
            }
            case EDF_PARTITIONED -> partitionByEdf(tasks, 0, tracks);
            case PROPORTIONAL -> TaskCluster.of(tasks, tracks).forEach(this::share);
            case MULTITRACK -> TaskCluster.of(tasks, tracks).forEach(this::combine);
        }
    }

    /**
     * Jobs share their cluster's tracks, and borrow those of longer ones. The first track is kept from views even so,
     * since a view that has always been quick can turn slow, and must not hold up every commit when it does.
     */
    private void share(TaskCluster cluster) {
        TaskPlacement forGroups =
                new TaskPlacement(range(cluster.from(), cluster.to()), range(cluster.to(), tracks), false);
        int from = Math.max(cluster.from(), Math.min(1, tracks - 1));
        int to = Math.max(cluster.to(), from + 1);
        TaskPlacement forViews = new TaskPlacement(range(from, to), range(to, tracks), false);
        cluster.tasks().forEach(task -> task.placement = task.isView() ? forViews : forGroups);
    }

    /** The paper's: proportional clusters, each partitioned by EDF, with promotion to its own and longer ones' tracks. */
    private void combine(TaskCluster cluster) {
        partitionByEdf(cluster.tasks(), cluster.from(), cluster.to());
        BitSet away = range(cluster.from(), tracks);
        cluster.tasks().forEach(task -> task.placement = new TaskPlacement(task.placement.home(), away, true));
    }

    /**
     * Fills tracks by rising period while each keeps its condition; what fits nowhere goes where it does least harm. A
     * job may be promoted to a spare track, or to one whose condition its length keeps.
     */
    private static void partitionByEdf(List<UpdateTask> tasks, int from, int to) {
        List<UpdateTask> byPeriod = new ArrayList<>(tasks);
        byPeriod.sort(Comparator.comparingDouble(UpdateTask::periodNanos));
        TrackLoad[] loads = new TrackLoad[to];
        Arrays.fill(loads, TrackLoad.NONE);
        for (UpdateTask task : byPeriod) {
            int home = homeFor(task, loads, from);
            loads[home] = loads[home].with(task, 1);
            task.placement = new TaskPlacement(range(home, home + 1), new BitSet(), true);
        }
        for (UpdateTask task : byPeriod) {
            for (int track = from; track < to; track++) {
                TrackLoad load = loads[track];
                if (task.costNanos() <= (1 - load.demand()) * load.shortestPeriodNanos()) {
                    task.placement.away().set(track);
                }
            }
        }
    }

    private static int homeFor(UpdateTask task, TrackLoad[] loads, int from) {
        int leastLoaded = from;
        for (int track = from; track < loads.length; track++) {
            if (loads[track].tasks() == 0 || loads[track].with(task, 1).slack() >= 0) {
                return track;
            } else if (loads[track].with(task, 1).slack()
                    > loads[leastLoaded].with(task, 1).slack()) {
                leastLoaded = track;
            }
        }
        return leastLoaded;
    }
}
