package dev.freshet.engine.change.reconcile;

import dev.freshet.engine.change.safety.ChangePermissions;
import dev.freshet.engine.change.safety.EditSafetyCheck;
import dev.freshet.engine.change.safety.HistoryGaps;
import dev.freshet.engine.change.safety.PlanChange;
import dev.freshet.engine.change.safety.StepChange;
import dev.freshet.engine.change.safety.TableChange;
import dev.freshet.engine.operators.dimension.CurrentVersions;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.records.FreshetException;
import dev.freshet.records.spec.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The tables whose correct rows can be computed from the state that the plan has kept, with no new lookup or key.
 *
 * @param rebuild would give them those rows
 * @param dimensions those whose input's rows it gives too
 * @param notes says of each other table and dimension why it is not among them
 */
public record ComparableTables(
        PlanChange rebuild, List<TableSpec> tables, List<ComparableDimension> dimensions, List<String> notes) {
    /** The excepted tables are neither compared nor noted. */
    public static ComparableTables of(Plan plan, HistoryGaps gaps, List<String> excepted) {
        // A plan that is compared with itself could not tell its old nodes from its new ones.
        Plan same = plan.with(plan.logical());
        ChangePermissions permissions = ChangePermissions.NONE;
        PlanChange rebuild = PlanChange.between(plan, same, permissions, gaps);
        List<TableSpec> tables = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (TableSpec table : plan.tableSpecs()) {
            if (excepted.contains(table.name())) {
                continue;
            }
            ChangePermissions more = rebuild.permissions().rebuilding(List.of(table.name()));
            Optional<PlanChange> wider =
                    table.writes() == TableSpec.Writes.CHANGES ? attempt(plan, same, more, gaps) : Optional.empty();
            if (wider.isPresent()) {
                rebuild = wider.get();
                tables.add(table);
            } else {
                notes.add("table " + table.name() + " is not compared: "
                        + (TableChange.isOwn(table)
                                ? "the pipeline does not keep its rows"
                                : "it may hold rows that the pipeline did not write"));
            }
        }
        return withDimensions(rebuild, tables, notes, excepted);
    }

    private static ComparableTables withDimensions(
            PlanChange rebuild, List<TableSpec> tables, List<String> notes, List<String> excepted) {
        EditSafetyCheck check = EditSafetyCheck.of(rebuild);
        List<ComparableDimension> dimensions = new ArrayList<>();
        for (PlanNode node : rebuild.after().nodes()) {
            if (node.isSource() || !(rebuild.plans.emptyOperator(node) instanceof CurrentVersions versions)) {
                continue;
            }
            List<String> behind = rebuild.plans.tablesBehind(node);
            if (!behind.isEmpty() && excepted.containsAll(behind)) {
                continue;
            }
            // A column that a source has gained is not known for its older rows, and the others can still be compared.
            List<String> columns = versions.repeatedColumns().stream()
                    .filter(column -> check.tryToSupply(node.input(0), Set.of(column), false))
                    .toList();
            if (columns.containsAll(versions.memberKey())) {
                dimensions.add(new ComparableDimension(
                        node, node.shape().schema().select(columns), versions.memberKey(), rebuild.plans.zone()));
            } else {
                notes.add("dimension " + node.name() + " is not compared: the pipeline does not keep its input's rows");
            }
        }
        return new ComparableTables(check.change(), tables, dimensions, notes);
    }

    /** Whether a change of this source could reach a table that is not compared. */
    public boolean missesChangesOf(String source) {
        return rebuild.after().nodes().stream()
                .filter(node -> node.isSource() && node.name().equals(source))
                .flatMap(node -> rebuild.plans.tablesBehind(node).stream())
                .anyMatch(name -> rebuild.after().tableSpecs().stream()
                        .anyMatch(table -> table.name().equals(name)
                                && table.writes() == TableSpec.Writes.CHANGES
                                && !tables.contains(table)));
    }

    private static Optional<PlanChange> attempt(Plan plan, Plan same, ChangePermissions permissions, HistoryGaps gaps) {
        try {
            return Optional.of(PlanChange.between(plan, same, permissions, gaps))
                    .filter(change -> change.permissions().sourcesInTables().isEmpty())
                    .filter(change -> change.steps.values().stream().noneMatch(StepChange::isFresh));
        } catch (FreshetException cannotBeRebuilt) {
            return Optional.empty();
        }
    }
}
