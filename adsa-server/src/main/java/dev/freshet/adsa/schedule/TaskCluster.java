package dev.freshet.adsa.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Tasks whose jobs are short enough not to make one another late, and the tracks that are theirs. */
record TaskCluster(List<UpdateTask> tasks, int from, int to) {
    /**
     * Clusters the tasks, shortest jobs first, and gives each cluster tracks in proportion to its utilisation.
     * Neighbours may share a track, but the first cluster has one to itself however little it needs, and
     * a second, which views may use, if one of its views is more urgent than all that is slower.
     */
    static List<TaskCluster> of(List<UpdateTask> all, int tracks) {
        List<List<UpdateTask>> runs = split(all);
        double total = utilisation(all);
        List<TaskCluster> clusters = new ArrayList<>();
        int least = tracks > 2 && hasUrgentQuickView(runs) ? 2 : 1;
        double sum = 0;
        int from = 0;
        for (List<UpdateTask> run : runs) {
            sum += utilisation(run);
            int end = Math.max(least, (int) Math.round(tracks * sum / total));
            clusters.add(new TaskCluster(run, from, Math.max(from + 1, end)));
            from = Math.min(tracks - 1, end);
        }
        return clusters;
    }

    private static List<List<UpdateTask>> split(List<UpdateTask> all) {
        List<UpdateTask> byCost = new ArrayList<>(all);
        byCost.sort(Comparator.comparingDouble(UpdateTask::costNanos));
        List<List<UpdateTask>> runs = new ArrayList<>();
        double shortestPeriod = 0;
        for (UpdateTask task : byCost) {
            if (task.costNanos() >= shortestPeriod) {
                runs.add(new ArrayList<>());
                shortestPeriod = Double.POSITIVE_INFINITY;
            }
            runs.get(runs.size() - 1).add(task);
            shortestPeriod = Math.min(shortestPeriod, task.periodNanos());
        }
        return runs;
    }

    private static boolean hasUrgentQuickView(List<List<UpdateTask>> runs) {
        int slowPriority = runs.stream()
                .skip(1)
                .flatMap(List::stream)
                .mapToInt(task -> task.priority)
                .max()
                .orElse(0);
        return runs.get(0).stream().anyMatch(task -> task.isView() && task.priority > slowPriority);
    }

    private static double utilisation(List<UpdateTask> tasks) {
        return tasks.stream().mapToDouble(UpdateTask::utilisation).sum();
    }
}
