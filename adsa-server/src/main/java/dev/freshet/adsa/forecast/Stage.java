package dev.freshet.adsa.forecast;

import dev.freshet.engine.plan.Node;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.spec.GroupSpec;
import java.util.ArrayList;
import java.util.List;

/** One of the engine's tasks, and those that it reads. Brackets keep the engine's own apart from any step's name. */
record Stage(String name, List<String> inputs) {
    static final String INTAKE = "(intake)";

    /** In the scheduler's order: the intake, sources and steps, and an outlet for each group. */
    static List<Stage> of(Plan plan) {
        List<Stage> stages = new ArrayList<>(List.of(new Stage(INTAKE, List.of())));
        for (Node node : plan.nodes()) {
            List<String> inputs =
                    node.inputs().stream().map(edge -> edge.from().name()).toList();
            stages.add(new Stage(node.name(), node.isSource() ? List.of(INTAKE) : inputs));
        }
        for (GroupSpec group : plan.pipeline().groups()) {
            List<String> tables = plan.tables().stream()
                    .filter(table -> table.spec().group().equals(group.name()))
                    .map(table -> table.from().name())
                    .toList();
            stages.add(new Stage(outletOf(group.name()), tables));
        }
        return stages;
    }

    static String outletOf(String group) {
        return "(to " + group + ")";
    }

    static boolean isOutlet(String stage) {
        return stage.startsWith("(to ");
    }

    boolean isSource() {
        return inputs.equals(List.of(INTAKE));
    }
}
