package dev.freshet.engine.change.adoption;

import dev.freshet.engine.change.safety.PlanComparison;
import dev.freshet.engine.change.safety.StepProvenance;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Keeping;
import dev.freshet.records.spec.TableSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A table that tells which rows of a source with no key have been loaded: it has one row for each row of the source that
 * has reached any table.
 *
 * @param columns for each of the source's columns that the table holds unchanged, its name there
 * @param unheld the other columns of the source that the pipeline reads
 */
public record FactTable(TableSpec table, Map<String, String> columns, List<String> unheld) {
    /** The tables that hold rows, and would count a row twice if the source sent it again. */
    public static List<String> tablesAtRisk(Plan plan, String source, Predicate<TableSpec> holdsRows) {
        PlanComparison plans = PlanComparison.of(plan);
        List<String> behind = plans.tablesBehind(plans.source(source));
        return plan.tableSpecs().stream()
                .filter(table -> behind.contains(table.name()) && table.writes() != TableSpec.Writes.UPSERTS)
                .filter(holdsRows)
                .map(TableSpec::name)
                .toList();
    }

    /** The table with the most of the source's columns, among those that show which rows were loaded. */
    public static Optional<FactTable> of(Plan plan, String source, Predicate<TableSpec> holdsRows) {
        PlanComparison plans = PlanComparison.of(plan);
        PlanNode origin = plans.source(source);
        List<Plan.Table> behind = plan.tables().stream()
                .filter(table ->
                        plans.tablesBehind(origin).contains(table.spec().name()))
                .toList();
        List<FactTable> found = new ArrayList<>();
        for (Plan.Table table : behind) {
            List<PlanNode> steps = stepsTo(table.from());
            boolean oneForOne = table.spec().writes() == TableSpec.Writes.APPENDS
                    && steps.stream().allMatch(FactTable::givesAtMostOneRow)
                    && (steps.isEmpty() ? table.from() : steps.get(0).input(0)) == origin;
            if (oneForOne && holdsRows.test(table.spec())) {
                FactTable facts = tracing(table, origin, plans);
                if (behind.stream()
                        .allMatch(other -> facts.alsoTellsOf(other, holdsRows.test(other.spec()), steps, plans))) {
                    found.add(facts);
                }
            }
        }
        return found.stream()
                .min(Comparator.comparingInt(facts -> facts.unheld().size()));
    }

    /**
     * A row that this table lacks is sent again, so the other table must lack it too. If that is empty, it is filled from
     * this one when they are adopted.
     */
    private boolean alsoTellsOf(Plan.Table other, boolean holdsRows, List<PlanNode> steps, PlanComparison plans) {
        List<PlanNode> unshared = steps.stream()
                .filter(step -> !plans.tablesBehind(step).contains(other.spec().name()))
                .toList();
        if (holdsRows) {
            return other.spec().writes() == TableSpec.Writes.UPSERTS
                    || unshared.stream()
                            .allMatch(step -> StepProvenance.passesRows(step)
                                    && !step.blueprint().isGate()
                                    && step.blueprint().memory().isEmpty());
        }
        return unshared.isEmpty() || (unheld.isEmpty() && unshared.stream().noneMatch(FactTable::filters));
    }

    private static FactTable tracing(Plan.Table table, PlanNode source, PlanComparison plans) {
        Map<String, String> columns = new LinkedHashMap<>();
        List<String> unheld = new ArrayList<>();
        for (String column : source.shape().visible()) {
            String value = plans.provenance(source).value(column);
            Optional<String> holder = table.spec().schema().names().stream()
                    .filter(name -> plans.provenance(table.from()).value(name).equals(value))
                    .findFirst();
            if (holder.isPresent()) {
                columns.put(column, holder.get());
            } else if (source.wanted().contains(column)) {
                unheld.add(column);
            }
        }
        return new FactTable(table.spec(), columns, unheld);
    }

    /** The steps along the main inputs, from the first one on. */
    private static List<PlanNode> stepsTo(PlanNode last) {
        List<PlanNode> steps = new ArrayList<>();
        for (PlanNode node = last; !node.isSource(); node = node.input(0)) {
            steps.add(node);
        }
        Collections.reverse(steps);
        return steps;
    }

    private static boolean givesAtMostOneRow(PlanNode step) {
        return StepProvenance.passesRows(step) || step.blueprint().keeping() == Keeping.ANSWERS || filters(step);
    }

    private static boolean filters(PlanNode step) {
        return step.kind().equals("filter") || step.kind().equals("switch");
    }
}
