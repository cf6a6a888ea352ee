package dev.freshet.adsa.meter;

import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.records.spec.GroupSpec;
import java.util.ArrayList;
import java.util.List;

/** One of the engine's tasks, and those that it reads. Brackets keep the engine's own apart from any step's name. */
public record MeteredStage(String name, List<String> inputs) {
    public static final String INTAKE = "(intake)";

    /** In the scheduler's order: the intake, sources and steps, and an outlet for each group. */
    public static List<MeteredStage> of(Plan plan) {
        List<MeteredStage> stages = new ArrayList<>(List.of(new MeteredStage(INTAKE, List.of())));
        for (PlanNode node : plan.nodes()) {
            List<String> inputs =
                    node.inputs().stream().map(edge -> edge.from().name()).toList();
            stages.add(new MeteredStage(node.name(), node.isSource() ? List.of(INTAKE) : inputs));
        }
        for (GroupSpec group : plan.pipeline().groups()) {
            List<String> tables = plan.tables().stream()
                    .filter(table -> table.spec().group().equals(group.name()))
                    .map(table -> table.from().name())
                    .toList();
            stages.add(new MeteredStage(outletOf(group.name()), tables));
        }
        return stages;
    }

    public static String outletOf(String group) {
        return "(to " + group + ")";
    }

    public static boolean isOutlet(String stage) {
        return stage.startsWith("(to ");
    }

    public boolean isSource() {
        return inputs.equals(List.of(INTAKE));
    }
}
