package dev.freshet.engine.change.safety;

import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Keeping;
import dev.freshet.records.spec.TableSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** An edit of the pipeline that was judged safe: it leaves no stored total or key wrong. Judging it reads no row. */
public final class PlanChange {
    public final PlanComparison plans;
    public final Map<PlanNode, StepChange> steps;
    private final List<TableChange> tables;
    private final Map<PlanNode, BackfillSource> rowSources;

    PlanChange(
            PlanComparison plans,
            Map<PlanNode, StepChange> steps,
            List<TableChange> tables,
            Map<PlanNode, BackfillSource> rowSources) {
        this.plans = plans;
        this.steps = steps;
        this.tables = tables;
        this.rowSources = rowSources;
    }

    /** Throws a usage error, which names the command that would allow the change if there is one. */
    public static PlanChange between(Plan before, Plan after, ChangePermissions permissions, HistoryGaps gaps) {
        return EditSafetyCheck.workOut(new PlanComparison(before, after, permissions, gaps));
    }

    /** The commands that can make a change, the most thorough first. Empty if none can. */
    public static List<String> commands(Plan before, Plan after, HistoryGaps gaps) {
        return new EditRefusals(new PlanComparison(before, after, ChangePermissions.NONE, gaps)).commands();
    }

    /** A warning for each table that goes from {@code append} to {@code adopt}, when the first start is past. */
    public static List<String> lateAdoptions(Plan before, Plan after) {
        List<String> appendedTo = before.tableSpecs().stream()
                .filter(table -> table.existing() == TableSpec.Existing.APPEND)
                .map(TableSpec::name)
                .toList();
        return after.tableSpecs().stream()
                .filter(table -> table.existing() == TableSpec.Existing.ADOPT && appendedTo.contains(table.name()))
                .map(table -> "table " + table.name() + " is not adopted, as only a first start adopts: its older rows"
                        + " count for nothing, and a rebuild or a repair may now delete them; put `existing: append`"
                        + " back, or adopt them on a new data folder with \"freshet rebuild --lost-data-folder\"")
                .toList();
    }

    public Plan before() {
        return plans.before;
    }

    public Plan after() {
        return plans.after;
    }

    public ChangePermissions permissions() {
        return plans.permissions;
    }

    public List<TableChange> tables() {
        return tables;
    }

    /** The old plan's tables whose rows are needed. */
    public List<TableSpec> tablesRead() {
        return rowSources.values().stream()
                .map(rowSource -> rowSource instanceof BackfillSource.Run run
                        ? run.passed()
                        : Optional.of(rowSource)
                                .filter(BackfillSource.FromTable.class::isInstance)
                                .map(BackfillSource.FromTable.class::cast))
                .flatMap(Optional::stream)
                .map(BackfillSource.FromTable::table)
                .distinct()
                .toList();
    }

    /** The steps whose rejects so far no longer stand, unless they are reported again. */
    public List<String> restarted() {
        Set<String> names =
                new TreeSet<>(plans.before.nodes().stream().map(PlanNode::name).toList());
        for (StepChange step : steps.values()) {
            if (isRunAnew(step) || forgetsRejects(step)) {
                names.add(step.node().name());
            } else if (step.old().isPresent()) {
                names.remove(step.node().name());
            }
        }
        return List.copyOf(names);
    }

    /** The tables and columns that lack part of their history after the change. */
    public HistoryGaps gaps() {
        Set<String> gaps = new TreeSet<>();
        for (StepChange step : steps.values()) {
            if (step.node().isSource()) {
                step.blank().stream()
                        .filter(column -> !mended(step).contains(column))
                        .forEach(column ->
                                gaps.add(HistoryGaps.ofSource(step.node().name(), column)));
            }
        }
        for (TableChange table : tables) {
            String name = table.spec().name();
            if (table.filled()
                    ? leavesOutRows(table.table().from())
                    : table.before().isEmpty() || plans.gaps.has(HistoryGaps.ofTable(name))) {
                gaps.add(HistoryGaps.ofTable(name));
            }
            table.spec().schema().names().stream()
                    .filter(column -> !table.filled()
                            && (table.lacking(plans).contains(column)
                                    || plans.gaps.has(HistoryGaps.ofTable(name, column))))
                    .forEach(column -> gaps.add(HistoryGaps.ofTable(name, column)));
        }
        return new HistoryGaps(gaps);
    }

    /**
     * Whether the new plan gives all that stays the very results of the old. It can then follow the log beside the old
     * one while its tables are filled, and take over at any position.
     */
    public boolean canRunBeside() {
        return tables.stream().anyMatch(TableChange::filled)
                && tables.stream().noneMatch(TableChange::isAltered)
                && !plans.permissions.fromNow()
                && sharers(plans.before).equals(sharers(plans.after))
                && steps.values().stream().allMatch(step -> {
                    Blueprint blueprint = step.node().blueprint();
                    boolean handsOutKeys = !blueprint.sharedStates().isEmpty()
                            || (step.continues() && blueprint.keeping() == Keeping.KEYS);
                    boolean runsOnItsState = rowSource(step.node()).orElse(null) instanceof BackfillSource.Run run
                            && run.manner() != BackfillSource.Manner.BACKWARDS;
                    return (step.isUntouched()
                                    || (!step.continues()
                                            && blueprint.sharedStates().isEmpty()))
                            && !(handsOutKeys && runsOnItsState)
                            && mended(step).isEmpty();
                });
    }

    /** What happens, a sentence a line. Empty if the two plans give the same results. */
    public List<String> description() {
        return new ChangeDescription(this).lines();
    }

    public Optional<BackfillSource> rowSource(PlanNode node) {
        return Optional.ofNullable(rowSources.get(node));
    }

    /** The columns of a keyed source whose values come from its files or its table. */
    public List<String> mended(StepChange source) {
        return source.node().isSource()
                        && plans.permissions.readsRowsOf(source.node().name())
                ? source.blank().stream()
                        .filter(source.node().shape().visible()::contains)
                        .toList()
                : List.of();
    }

    /** Whether the step's rejects are dropped. Either it sees those rows again, or its input no longer has them. */
    public boolean forgetsRejects(StepChange step) {
        return (isRunAnew(step)
                        && rowSources.get(step.node()) instanceof BackfillSource.Run run
                        && run.passed().isEmpty()
                        && !leavesOutRows(step.node()))
                || (!step.continues()
                        && !step.node().isSource()
                        && step.node().input(0).shape().changing());
    }

    /** Whether a step keeps its rejects although their rows would now have other values. */
    boolean mayOutdateRejects() {
        return steps.values().stream()
                .filter(step -> !step.node().blueprint().ignoresHistory() && !forgetsRejects(step))
                .anyMatch(step -> step.old()
                        .flatMap(old -> plans.lackingInRejects(step.node(), old))
                        .isPresent());
    }

    /** The state, tables and files from which this node's existing rows ultimately come. */
    Stream<Map.Entry<PlanNode, BackfillSource>> origins(PlanNode node) {
        BackfillSource rowSource = rowSources.get(node);
        if (rowSource instanceof BackfillSource.Run run) {
            return run.passed()
                    .map(table -> Stream.of(Map.<PlanNode, BackfillSource>entry(node, table)))
                    .orElseGet(() -> node.inputs().stream()
                            .flatMap(edge -> origins(edge.from()))
                            .distinct());
        }
        return rowSource == null ? Stream.empty() : Stream.of(Map.entry(node, rowSource));
    }

    boolean leavesOutRows(PlanNode node) {
        return origins(node)
                .anyMatch(origin -> origin.getValue() instanceof BackfillSource.Nothing
                        && plans.counterpart(origin.getKey()).isPresent());
    }

    private boolean isRunAnew(StepChange step) {
        return rowSources.get(step.node()) instanceof BackfillSource.Run run
                && run.manner() == BackfillSource.Manner.ANEW;
    }

    private static List<String> sharers(Plan plan) {
        return plan.nodes().stream()
                .filter(node -> !node.blueprint().sharedStates().isEmpty())
                .map(PlanNode::name)
                .toList();
    }
}
