package dev.freshet.engine.change.safety;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.records.spec.TableSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Judges whether an edit is safe. It applies the rules for sources, steps and tables, and then either says which tables
 * are filled anew and from what, as a {@link PlanChange}, or refuses the edit.
 */
public final class EditSafetyCheck {
    private final PlanComparison plans;
    private final Map<PlanNode, StepChange> steps = new LinkedHashMap<>();
    private final Map<String, TableChange> tables = new LinkedHashMap<>();
    private final Map<String, String> conflicts = new LinkedHashMap<>();
    private final Map<PlanNode, Set<String>> wanted = new HashMap<>();
    private Map<PlanNode, BackfillSource> rowSources = Map.of();

    private EditSafetyCheck(PlanComparison plans) {
        this.plans = plans;
        SourceEditRules sources = new SourceEditRules(plans);
        StepEditRules others = new StepEditRules(plans);
        plans.after.nodes().forEach(node -> steps.put(node, node.isSource() ? sources.of(node) : others.of(node)));
        for (Plan.Table table : plans.after.tables()) {
            TableChange change = TableChange.of(table, plans);
            tables.put(table.spec().name(), change);
            change.conflict(plans).ifPresent(why -> conflicts.put(table.spec().name(), why));
        }
    }

    static PlanChange workOut(PlanComparison plans) {
        EditRefusals refusals = new EditRefusals(plans);
        refusals.requireSameNameAndZone();
        EditSafetyCheck check = new EditSafetyCheck(plans);
        List<String> unasked = check.unaskedConflicts();
        if (!unasked.isEmpty()) {
            throw refusals.unless(
                    unasked,
                    "table " + unasked.get(0) + " " + check.conflicts.get(unasked.get(0))
                            + ", so what it holds would be wrong");
        }
        try {
            return check.supplied();
        } catch (BackfillPlanner.Missing missing) {
            String name = missing.node.name();
            if (!plans.permissions.rebuilt().isEmpty() && ChangePermissions.hasTable(name, plans.after)) {
                return workOut(new PlanComparison(
                        plans.before, plans.after, plans.permissions.withRowsOf(name, plans.after), plans.gaps));
            }
            throw refusals.unless(check.tablesLacking(missing.node), refusals.lack(missing.node));
        }
    }

    /** A change that has been worked out, opened again so that more rows can be {@linkplain #tryToSupply asked for}. */
    public static EditSafetyCheck of(PlanChange change) {
        EditSafetyCheck check = new EditSafetyCheck(
                new PlanComparison(change.before(), change.after(), change.permissions(), change.plans.gaps));
        try {
            check.supplied();
        } catch (BackfillPlanner.Missing missing) {
            throw new IllegalStateException("the same permissions have supplied these rows before", missing);
        }
        return check;
    }

    public PlanChange change() {
        return with(rowSources);
    }

    /** The fewest permissions, beginning with these, under which the edit is safe. */
    static Optional<ChangePermissions> allowing(PlanComparison asked, ChangePermissions permissions) {
        EditSafetyCheck check =
                new EditSafetyCheck(new PlanComparison(asked.before, asked.after, permissions, asked.gaps));
        if (!check.unaskedConflicts().isEmpty()) {
            return allowing(asked, permissions.rebuilding(check.unaskedConflicts()));
        } else if (!permissions.rebuilt().stream()
                .allMatch(name -> check.table(name).isOwn())) {
            return Optional.empty();
        }
        try {
            return Optional.of(check.supplied().plans.permissions);
        } catch (BackfillPlanner.Missing missing) {
            ChangePermissions more = missing.node.isSource()
                    ? permissions.withRowsOf(missing.node.name(), asked.after)
                    : permissions.rebuilding(asked.tablesBehind(missing.node));
            return more.equals(permissions) ? Optional.empty() : allowing(asked, more);
        }
    }

    private List<String> unaskedConflicts() {
        return conflicts.keySet().stream()
                .filter(name -> !plans.permissions.rebuilt().contains(name))
                .toList();
    }

    private List<String> tablesLacking(PlanNode missing) {
        return plans.tablesBehind(missing).stream()
                .filter(name -> table(name).before().isEmpty()
                        || !table(name).lacking(plans).isEmpty())
                .toList();
    }

    private TableChange table(String name) {
        return requireNonNull(tables.get(name));
    }

    /** Finds rows for the tables and checks that must have them, and then for those that can do without. */
    private PlanChange supplied() throws BackfillPlanner.Missing {
        List<TableChange> desirable = new ArrayList<>();
        for (TableChange table : List.copyOf(tables.values())) {
            boolean isNew = table.before().isEmpty();
            if (plans.permissions.rebuilt().contains(table.spec().name())
                    || (isNew && table.table().from().shape().changing())) {
                new EditRefusals(plans).requireOwn(table);
                wanted.merge(
                        table.table().from(), Set.copyOf(table.spec().schema().names()), EditSafetyCheck::union);
                tables.put(table.spec().name(), table.withRows());
            } else if (table.isOwn() && (isNew || !table.lacking(plans).isEmpty())) {
                desirable.add(table);
            }
        }
        List<PlanNode> toProve = steps.values().stream()
                .filter(step -> step.continues() && step.rules() == StepChange.Rules.TO_PROVE)
                .map(StepChange::node)
                .toList();
        toProve.stream().filter(node -> node.shape().changing()).forEach(node -> wanted.putIfAbsent(node, Set.of()));
        rowSources = BackfillPlanner.plan(plans, steps, trusted(), wanted);
        for (TableChange table : desirable) {
            if (tryToSupply(
                    table.table().from(),
                    Set.copyOf(table.spec().schema().names()),
                    table.before().isEmpty())) {
                tables.put(table.spec().name(), table.withRows());
            }
        }
        toProve.stream().filter(node -> node.blueprint().isGate()).forEach(node -> tryToSupply(node, Set.of(), false));
        return with(rowSources);
    }

    /**
     * Returns whether these columns of the node's existing rows are available too, and if so adds them to the backfill.
     */
    public boolean tryToSupply(PlanNode node, Set<String> columns, boolean inPart) {
        Map<PlanNode, Set<String>> more = new HashMap<>(wanted);
        more.merge(node, columns, EditSafetyCheck::union);
        Map<PlanNode, BackfillSource> fuller;
        try {
            fuller = BackfillPlanner.plan(plans, steps, trusted(), more);
        } catch (BackfillPlanner.Missing missing) {
            return false;
        }
        if (!inPart && with(fuller).leavesOutRows(node)) {
            return false;
        }
        rowSources = fuller;
        wanted.putAll(more);
        return true;
    }

    private PlanChange with(Map<PlanNode, BackfillSource> chosen) {
        return new PlanChange(plans, steps, List.copyOf(tables.values()), chosen);
    }

    /** The tables that a backfill may read. One that is rebuilt although no edit requires it is taken to be damaged. */
    private List<Plan.Table> trusted() {
        return plans.before.tables().stream()
                .filter(table -> TableChange.isOwn(table.spec())
                        && !plans.gaps.has(HistoryGaps.ofTable(table.spec().name())))
                .filter(table -> table.spec().writes() != TableSpec.Writes.UPSERTS
                        && table.spec().onRefusal() == TableSpec.OnRefusal.HALT)
                .filter(table -> {
                    String name = table.spec().name();
                    return !plans.permissions.rebuilt().contains(name)
                            || conflicts.containsKey(name)
                            || !table(name).lacking(plans).isEmpty();
                })
                .toList();
    }

    private static Set<String> union(Set<String> some, Set<String> others) {
        return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
    }
}
