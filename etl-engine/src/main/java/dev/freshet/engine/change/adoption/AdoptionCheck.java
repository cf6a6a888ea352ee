package dev.freshet.engine.change.adoption;

import dev.freshet.engine.change.backfill.RowKeys;
import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.JsonFormatter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.spec.TableSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Checks that an adopted table holds exactly the rows that the seeded plan gives for it. */
final class AdoptionCheck {
    private final Plan plan;
    private final TableSpec table;
    private final State expected;

    AdoptionCheck(Plan plan, Plan.Table table, State scratch) {
        this.plan = plan;
        this.table = table.spec();
        this.expected = scratch;
    }

    void require(Adopting.Rows stored, Optional<AdoptedRows> seeded) {
        AdoptedRows known = seeded.orElseThrow(() -> refusal(
                "no adopted table has the rows that it is made from, with their key, so a later change could not take back"
                        + " what it holds; adopt such a table too, or empty this one and load the source whole"));
        known.rows()
                .map(rows -> Casts.conform(rows, table.schema(), plan.pipeline().zone()))
                .forEach(this::expect);
        stored.forEach(this::verify);
        expected.forEach(entry -> {
            throw disagreement("it lacks the row " + JsonFormatter.format(decode(entry.value()), 0)
                    + ", which the adopted rows give");
        });
    }

    private void expect(RowPack rows) {
        RowKeys keys = new RowKeys(rows, table.key());
        RowKeys values = new RowKeys(rows, table.schema().names());
        for (int row = 0; row < rows.size(); row++) {
            if (rows.isRetraction(row)) {
                expected.remove(keys.of(row));
            } else {
                expected.put(keys.of(row), values.of(row));
            }
        }
    }

    private void verify(RowPack rows) {
        RowKeys keys = new RowKeys(rows, table.key());
        RowKeys values = new RowKeys(rows, table.schema().names());
        for (int row = 0; row < rows.size(); row++) {
            byte[] made = expected.get(keys.of(row));
            if (made == null) {
                throw disagreement("its row " + JsonFormatter.format(rows, row)
                        + " repeats a key, or is one that the pipeline" + " would not make from the adopted rows");
            } else if (!Arrays.equals(made, values.of(row))) {
                throw difference(rows.slice(row, row + 1), decode(made));
            }
            expected.remove(keys.of(row));
        }
    }

    private FreshetException difference(RowPack stored, RowPack made) {
        String column = table.schema().names().stream()
                .filter(name -> !Objects.deepEquals(
                        stored.column(name).get(0), made.column(name).get(0)))
                .findFirst()
                .orElseThrow();
        String found = "its row " + JsonFormatter.format(stored, 0) + " would have " + text(made.column(column))
                + " in " + column;
        if (made.column(column).isNull(0) && stored.column(column).type().isTemporal()) {
            return refusal(found + "; if that marks a version as open, give the table `open_end: "
                    + text(stored.column(column)) + "`");
        }
        return disagreement(found);
    }

    private FreshetException disagreement(String found) {
        return refusal(
                found + "; mend the rows, or add the columns that it is made from. To have it filled from other adopted"
                        + " tables, empty it");
    }

    private FreshetException refusal(String why) {
        return Adoption.refusal(plan, table.name(), why);
    }

    private RowPack decode(byte[] row) {
        return RowKeys.read(table.schema(), List.of(row));
    }

    private static String text(Column value) {
        return value.isNull(0) ? "NULL" : Messages.printable(TextFormatter.format(value, 0));
    }
}
