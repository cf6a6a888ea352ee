package dev.freshet.engine.flow;

import dev.freshet.engine.flow.admission.ChangeAdmission;
import dev.freshet.engine.flow.driver.NodeContext;
import dev.freshet.engine.flow.driver.OperatorDriver;
import dev.freshet.engine.flow.driver.OutputCollector;
import dev.freshet.engine.flow.driver.RejectTrackingOperator;
import dev.freshet.engine.flow.driver.StandingRejects;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Operator;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.SourceSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Turns a plan into tasks joined by queues. */
final class TaskGraphBuilder {
    private final Plan plan;
    private final int packSize;
    private final long startPosition;
    private final QueueMemory memory;
    private final FlowHooks hooks;
    private final List<StandingRejects> standingRejects = new ArrayList<>();
    private final Map<PlanNode, OperatorTask> operators = new LinkedHashMap<>();

    TaskGraphBuilder(Plan plan, int packSize, long startPosition, QueueMemory memory, FlowHooks hooks) {
        this.hooks = hooks;
        this.plan = plan;
        this.packSize = packSize;
        this.startPosition = startPosition;
        this.memory = memory;
    }

    /** The intake, the operators in the plan's order, and the outlets. */
    List<FlowTask> tasks(FlowInlet inlet, StateStore store, Function<String, FlowOutlet> outlets) {
        IntakeTask intake = new IntakeTask(inlet, hooks.moments(), startPosition);
        Map<String, List<OperatorTask>> sharers = new HashMap<>();
        for (PlanNode node : plan.nodes()) {
            OperatorTask task = operatorTask(node, store);
            if (node.isSource()) {
                SourceSpec source =
                        plan.pipeline().source(node.name()).orElseThrow().spec();
                ChangeAdmission admission =
                        new ChangeAdmission(source, node, plan.pipeline().zone());
                intake.feed(task, admission, new OutputCollector(node, packSize), new PackQueue(memory));
            }
            for (Blueprint.Shared shared : node.blueprint().sharedStates()) {
                sharers.computeIfAbsent(shared.name(), name -> new ArrayList<>())
                        .add(task);
            }
        }
        sharers.values().forEach(OperatorTask::takeTurns);
        List<FlowTask> tasks = new ArrayList<>(List.of(intake));
        tasks.addAll(operators.values());
        tasks.addAll(outletTasks(outlets));
        return tasks;
    }

    /** Those of each step; none where rejects are not kept. */
    List<StandingRejects> standingRejects() {
        return standingRejects;
    }

    private OperatorTask operatorTask(PlanNode node, StateStore store) {
        NodeContext context = new NodeContext(node, packSize, store);
        OutputCollector collector = new OutputCollector(node, packSize);
        Operator operator = hooks.operators().apply(node, context);
        if (hooks.keepsRejects()) {
            RejectTrackingOperator keeper = new RejectTrackingOperator(
                    node, operator, collector, context, plan.pipeline().zone());
            standingRejects.add(keeper.standing());
            operator = keeper;
        }
        OperatorTask task =
                new OperatorTask(node, new OperatorDriver(operator, collector), new PackQueue(memory), startPosition);
        for (PlanNode.Edge input : node.inputs()) {
            task.read(taskOf(input.from()).output(), taskOf(input.from()));
        }
        operators.put(node, task);
        return task;
    }

    private List<OutletTask> outletTasks(Function<String, FlowOutlet> outlets) {
        List<OutletTask> tasks = new ArrayList<>();
        for (GroupSpec group : plan.pipeline().groups()) {
            OutletTask task = new OutletTask(group.name(), outlets.apply(group.name()), startPosition);
            plan.tables().stream()
                    .filter(table -> table.spec().group().equals(group.name()))
                    .forEach(table -> task.readTable(table, taskOf(table.from())));
            tasks.add(task);
        }
        // A step that nothing reads may still reject rows, and those must reach some group.
        for (OperatorTask operator : operators.values()) {
            if (!operator.output().hasReaders()) {
                tasks.get(0).read(operator.output(), operator);
            }
        }
        return tasks;
    }

    OperatorTask taskOf(PlanNode node) {
        return Objects.requireNonNull(operators.get(node));
    }
}
