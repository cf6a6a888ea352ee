package dev.freshet.engine.change.safety;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.flow.StoredStep;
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

/** Two plans side by side, and the terms on which one is to follow the other. */
public final class PlanComparison {
    final Plan before;
    final Plan after;
    final ChangePermissions terms;
    final HistoryGaps gaps;
    private final Map<PlanNode, Provenance> meanings = new HashMap<>();

    PlanComparison(Plan before, Plan after, ChangePermissions terms, HistoryGaps gaps) {
        this.before = before;
        this.after = after;
        this.terms = terms;
        this.gaps = gaps;
        for (PlanNode node : before.nodes()) {
            note(node, node.isSource() ? Provenance.ofSource(node) : Provenance.ofStep(node, this::meaning, true));
        }
    }

    /** A plan beside itself, to ask what its nodes mean and feed. */
    public static PlanComparison of(Plan plan) {
        return new PlanComparison(plan, plan, new ChangePermissions(Set.of(), Set.of(), false), HistoryGaps.NONE);
    }

    /** Of the new plan. */
    public PlanNode source(String name) {
        return after.nodes().stream()
                .filter(node -> node.isSource() && node.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    /** Of a node of either plan; those of the new one are known once they are {@linkplain #note noted}. */
    public Provenance meaning(PlanNode node) {
        return requireNonNull(meanings.get(node));
    }

    void note(PlanNode node, Provenance meaning) {
        meanings.put(node, meaning);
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
        return old.filter(was -> meaning(was).rows().equals(meaning(node).rows()))
                .isPresent();
    }

    public List<String> tablesBehind(PlanNode node) {
        Set<PlanNode> behind = behind(node);
        return after.tables().stream()
                .filter(table -> behind.contains(table.from()))
                .map(table -> table.spec().name())
                .toList();
    }

    /** Whether nothing that stays as it is was made from this node's rows. */
    boolean isFree(PlanNode node) {
        Set<PlanNode> behind = behind(node);
        return behind.stream()
                        .noneMatch(step -> step.blueprint().keeping() == Keeping.HISTORY
                                && counterpart(step).isPresent())
                && after.tables().stream()
                        .filter(table -> behind.contains(table.from()))
                        .allMatch(table -> terms.rebuilt().contains(table.spec().name())
                                || counterpart(table).isEmpty());
    }

    /** A rejected row is kept as it reached its step, so it lacks any column that the steps before now make differently. */
    public Optional<String> lackingInRejects(PlanNode node, PlanNode old) {
        return node.blueprint().needs(node.wanted()).stream()
                .filter(column ->
                        !node.isSource() && old.inputs().stream().anyMatch(edge -> edge.port() == column.port()))
                .filter(column -> {
                    String value = meaning(node.input(column.port())).value(column.name());
                    PlanNode before = old.input(column.port());
                    return !value.equals(Provenance.NULL)
                            && !(before.wanted().contains(column.name())
                                    && value.equals(meaning(before).value(column.name())));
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

    /** The node's operator over no state, to ask what it can do. */
    public Operator specimen(PlanNode node) {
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
