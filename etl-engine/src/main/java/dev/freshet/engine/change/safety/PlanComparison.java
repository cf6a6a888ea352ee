package dev.freshet.engine.change.safety;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.flow.driver.StoredStep;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Operator;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The old plan and the new one, with the provenance of their nodes and what the user permits the change to do. */
public final class PlanComparison {
    final Plan before;
    final Plan after;
    final ChangePermissions permissions;
    final HistoryGaps gaps;
    private final Map<PlanNode, StepProvenance> provenances = new HashMap<>();

    PlanComparison(Plan before, Plan after, ChangePermissions permissions, HistoryGaps gaps) {
        this.before = before;
        this.after = after;
        this.permissions = permissions;
        this.gaps = gaps;
        for (PlanNode node : before.nodes()) {
            note(
                    node,
                    node.isSource()
                            ? StepProvenance.ofSource(node)
                            : StepProvenance.ofStep(node, this::provenance, true));
        }
    }

    /** Compares a plan with itself, to ask for the provenance of its nodes and for the tables that they feed. */
    public static PlanComparison of(Plan plan) {
        return new PlanComparison(plan, plan, ChangePermissions.NONE, HistoryGaps.NONE);
    }

    /** Of the new plan. */
    public PlanNode source(String name) {
        return after.nodes().stream()
                .filter(node -> node.isSource() && node.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    /** The provenance of a node of either plan. A node of the new plan has one once it is {@linkplain #note noted}. */
    public StepProvenance provenance(PlanNode node) {
        return requireNonNull(provenances.get(node));
    }

    void note(PlanNode node, StepProvenance provenance) {
        provenances.put(node, provenance);
    }

    /** The old plan's node of the same name and kind. */
    Optional<PlanNode> counterpart(PlanNode node) {
        return before.nodes().stream()
                .filter(old -> old.name().equals(node.name()) && old.kind().equals(node.kind()))
                .findAny();
    }

    Optional<Plan.Table> counterpart(Plan.Table table) {
        return before.tables().stream()
                .filter(old -> old.spec().name().equals(table.spec().name()))
                .findAny();
    }

    boolean hasSameRows(PlanNode node, Optional<PlanNode> old) {
        return old.filter(was -> provenance(was).rows().equals(provenance(node).rows()))
                .isPresent();
    }

    public List<String> tablesBehind(PlanNode node) {
        Set<PlanNode> behind = behind(node);
        return after.tables().stream()
                .filter(table -> behind.contains(table.from()))
                .map(table -> table.spec().name())
                .toList();
    }

    /** Whether the node's rows may change freely, because no table or dimension that stays was made from them. */
    boolean isFree(PlanNode node) {
        Set<PlanNode> behind = behind(node);
        return behind.stream()
                        .noneMatch(step -> step.blueprint().keeping() == Keeping.HISTORY
                                && counterpart(step).isPresent())
                && after.tables().stream()
                        .filter(table -> behind.contains(table.from()))
                        .allMatch(table ->
                                permissions.rebuilt().contains(table.spec().name())
                                        || counterpart(table).isEmpty());
    }

    /** A rejected row is kept as it reached its step, so it lacks any column that the steps before now make differently. */
    public Optional<String> lackingInRejects(PlanNode node, PlanNode old) {
        return node.blueprint().needs(node.wanted()).stream()
                .filter(column ->
                        !node.isSource() && old.inputs().stream().anyMatch(edge -> edge.port() == column.port()))
                .filter(column -> {
                    String value = provenance(node.input(column.port())).value(column.name());
                    PlanNode before = old.input(column.port());
                    return !value.equals(StepProvenance.NULL)
                            && !(before.wanted().contains(column.name())
                                    && value.equals(provenance(before).value(column.name())));
                })
                .map(Blueprint.InputColumn::name)
                .findFirst();
    }

    public ZoneId zone() {
        return after.pipeline().zone();
    }

    public FreshetException refusal(String why) {
        return new FreshetException(Fault.USAGE, after.pipeline().file() + ": " + why);
    }

    /** The node's operator over an empty state, which shows the interfaces that it implements. */
    public Operator emptyOperator(PlanNode node) {
        return new StoredStep(node, new HeapStateStore(), zone()).newOperator();
    }

    public Set<PlanNode> behind(PlanNode node) {
        Set<PlanNode> behind = new HashSet<>(Set.of(node));
        for (PlanNode later : after.nodes()) {
            if (later.inputs().stream().anyMatch(edge -> behind.contains(edge.from()))) {
                behind.add(later);
            }
        }
        return behind;
    }
}
