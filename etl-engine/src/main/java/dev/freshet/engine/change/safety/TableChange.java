package dev.freshet.engine.change.safety;

import dev.freshet.engine.plan.Plan;
import dev.freshet.records.Messages;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import java.util.List;
import java.util.Optional;

/**
 * What becomes of a table of the new plan.
 *
 * @param before what the old plan wrote under this name
 * @param keepsDefinition whether the table that is there can take the new rows, if need be with more or wider columns
 * @param filled whether it gets all its rows anew
 */
public record TableChange(Plan.Table table, Optional<TableSpec> before, boolean keepsDefinition, boolean filled) {
    public TableSpec spec() {
        return table.spec();
    }

    /** Whether the table that is there gets more or wider columns. */
    public boolean isAltered() {
        return !filled
                && before.filter(old -> !old.schema().equals(spec().schema())).isPresent();
    }

    TableChange withRows() {
        return new TableChange(table, before, keepsDefinition, true);
    }

    static TableChange of(Plan.Table table, PlanComparison plans) {
        Optional<TableSpec> before = plans.counterpart(table).map(Plan.Table::spec);
        return new TableChange(
                table, before, before.filter(old -> fits(old, table.spec())).isPresent(), false);
    }

    /** Why the rows that the table holds would be wrong under the new plan. */
    Optional<String> conflict(PlanComparison plans) {
        return plans.counterpart(table).flatMap(old -> {
            StepProvenance then = plans.provenance(old.from());
            StepProvenance now = plans.provenance(table.from());
            if (!keepsDefinition) {
                return Optional.of("would have another key, or a type that is not wider");
            } else if (!then.rows().equals(now.rows())) {
                return Optional.of("would have other rows");
            }
            return spec().schema().names().stream()
                    .filter(name ->
                            old.spec().schema().has(name) && !then.value(name).equals(now.value(name)))
                    .map(name -> "would have other values in " + Messages.quote(name))
                    .findFirst();
        });
    }

    /** The new columns in which the existing rows should have values. */
    List<String> lacking(PlanComparison plans) {
        return spec().schema().names().stream()
                .filter(name -> before.filter(old -> !old.schema().has(name)).isPresent())
                .filter(name -> !plans.provenance(table.from()).value(name).equals(StepProvenance.NULL))
                .toList();
    }

    /** Whether all its rows come from the pipeline, so that they can be replaced. */
    boolean isOwn() {
        return isOwn(spec()) && before.map(TableChange::isOwn).orElse(spec().existing() == TableSpec.Existing.REFUSE);
    }

    public static boolean isOwn(TableSpec table) {
        return table.existing() != TableSpec.Existing.APPEND && !table.open();
    }

    private static boolean fits(TableSpec before, TableSpec after) {
        return before.key().equals(after.key())
                && (before.writes() == TableSpec.Writes.APPENDS) == (after.writes() == TableSpec.Writes.APPENDS)
                && after.schema().fields().stream()
                        .filter(field -> before.schema().has(field.name()))
                        .allMatch(field -> {
                            Field old = before.schema().field(field.name());
                            return WideningRules.ofType(old.type(), field.type())
                                    && (!after.key().contains(field.name())
                                            || (old.nullable() == field.nullable()
                                                    && old.type().scale()
                                                            == field.type().scale()));
                        });
    }
}
