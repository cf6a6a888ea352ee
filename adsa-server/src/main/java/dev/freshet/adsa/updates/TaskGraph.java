package dev.freshet.adsa.updates;

import static java.util.Objects.requireNonNull;

import dev.freshet.adsa.schedule.Task;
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
record TaskGraph(Map<String, Task> groups, Map<String, Task> tables, Map<Task, ViewSpec> views) {
    private static final Duration LEAST_POLLING_PERIOD = Duration.ofSeconds(1);

    static TaskGraph of(Plan plan, List<PlannedView> planned) {
        Map<String, Task> groups = new LinkedHashMap<>();
        for (GroupSpec group : plan.pipeline().groups()) {
            groups.put(group.name(), Task.group(group.name(), group.priority(), group.every()));
        }
        Map<String, Task> tables = new LinkedHashMap<>();
        plan.tableSpecs().forEach(table -> tables.put(table.name(), requireNonNull(groups.get(table.group()))));
        Map<String, Task> readable = new LinkedHashMap<>(tables);
        Map<Task, ViewSpec> views = new LinkedHashMap<>();
        for (PlannedView each : planned) {
            ViewSpec view = each.spec();
            List<Task> inputs = view.inputs().stream()
                    .map(input -> requireNonNull(readable.get(input)))
                    .distinct()
                    .toList();
            Duration period = view.polled() && view.period().isZero() ? LEAST_POLLING_PERIOD : view.period();
            Task task = Task.view(view.name(), view.priority(), period, inputs);
            readable.put(view.name(), task);
            views.put(task, view);
        }
        return new TaskGraph(groups, tables, views);
    }

    /** Each after its inputs. */
    List<Task> tasks() {
        List<Task> tasks = new ArrayList<>(groups.values());
        tasks.addAll(views.keySet());
        return tasks;
    }

    ViewSpec spec(Task view) {
        return requireNonNull(views.get(view));
    }
}
