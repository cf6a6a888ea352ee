package dev.freshet.adsa.updates;

import static java.util.Objects.requireNonNull;

import dev.freshet.adsa.schedule.UpdateTask;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.views.PlannedView;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.ViewSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A plan as the scheduler's tasks.
 *
 * @param groups by name
 * @param tables by name, the task of each table's group
 * @param views each after those that it reads
 */
record TaskGraph(Map<String, UpdateTask> groups, Map<String, UpdateTask> tables, Map<UpdateTask, ViewSpec> views) {
    private static final Duration LEAST_POLLING_PERIOD = Duration.ofSeconds(1);

    static TaskGraph of(Plan plan, List<PlannedView> planned) {
        Map<String, UpdateTask> groups = new LinkedHashMap<>();
        for (GroupSpec group : plan.pipeline().groups()) {
            groups.put(group.name(), UpdateTask.group(group.name(), group.priority(), group.every()));
        }
        Map<String, UpdateTask> tables = new LinkedHashMap<>();
        plan.tableSpecs().forEach(table -> tables.put(table.name(), requireNonNull(groups.get(table.group()))));
        Map<String, UpdateTask> readable = new LinkedHashMap<>(tables);
        Map<UpdateTask, ViewSpec> views = new LinkedHashMap<>();
        for (PlannedView each : planned) {
            ViewSpec view = each.spec();
            List<UpdateTask> inputs = view.inputs().stream()
                    .map(input -> requireNonNull(readable.get(input)))
                    .distinct()
                    .toList();
            Duration period = view.polled() && view.period().isZero() ? LEAST_POLLING_PERIOD : view.period();
            UpdateTask task = UpdateTask.view(view.name(), view.priority(), period, inputs);
            readable.put(view.name(), task);
            views.put(task, view);
        }
        return new TaskGraph(groups, tables, views);
    }

    /** Each after its inputs. */
    List<UpdateTask> tasks() {
        List<UpdateTask> tasks = new ArrayList<>(groups.values());
        tasks.addAll(views.keySet());
        return tasks;
    }

    ViewSpec spec(UpdateTask view) {
        return requireNonNull(views.get(view));
    }
}
