package dev.freshet.engine.yaml;

import static dev.freshet.engine.yaml.StepSyntax.atLeastOne;
import static dev.freshet.engine.yaml.StepSyntax.columns;
import static dev.freshet.engine.yaml.StepSyntax.expression;
import static dev.freshet.engine.yaml.StepSyntax.expressions;
import static dev.freshet.engine.yaml.StepSyntax.newColumn;
import static dev.freshet.engine.yaml.StepSyntax.pairs;

import dev.freshet.engine.logical.Operation;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
import java.util.LinkedHashSet;
import java.util.List;

/** The syntax of the steps that look at one row at a time. */
final class RowSyntax {
    private enum UnionRows {
        ALL
    }

    private enum Nulls {
        DROP,
        KEEP
    }

    private static final Form EXPRESSIONS = Form.named(Form.text());

    private static final Form SWITCH = Form.keys()
            .required("when", EXPRESSIONS, "Each branch and its condition; the first that is true wins.")
            .optional("default", Form.text(), "The branch for the other rows.");

    private static final Form UNNEST = Form.keys()
            .required("array", Form.text(), "A column or an expression that holds a JSON array.")
            .required("as", Form.text(), "The new column for the element.")
            .optional("index", Form.text(), "The new column for its number, from 1, which joins the key.");

    private static final Form UNPIVOT = Form.keys()
            .required("columns", Form.names(), "The columns that become rows.")
            .required("name", Form.text(), "The new column for their names.")
            .required("value", Form.text(), "The new column for their values.")
            .optional("nulls", Form.choice(Nulls.class), "Whether a NULL makes a row; drop by default.");

    static final List<StepSyntax> STEPS = List.of(
            new StepSyntax(
                    "check",
                    "Rejects rows where one of these named conditions is not true.",
                    EXPRESSIONS,
                    RowSyntax::check),
            new StepSyntax(
                    "derive", "Adds or replaces columns, each with a SQL expression.", EXPRESSIONS, RowSyntax::derive),
            new StepSyntax("filter", "Keeps rows where this SQL condition is true.", Form.text(), RowSyntax::filter),
            new StepSyntax("rename", "Renames columns, as in {old: new}.", Form.named(Form.text()), RowSyntax::rename),
            new StepSyntax("select", "Keeps these columns, in this order.", Form.names(), RowSyntax::select),
            new StepSyntax("switch", "Routes rows to named branches.", SWITCH, RowSyntax::branches),
            new StepSyntax("union", "All rows of all inputs.", Form.choice(UnionRows.class), RowSyntax::union),
            new StepSyntax("unnest", "Gives a row for each element of a JSON array.", UNNEST, RowSyntax::unnest),
            new StepSyntax("unpivot", "Turns columns into rows.", UNPIVOT, RowSyntax::unpivot));

    private RowSyntax() {}

    private static Operation check(Setting rules) {
        String remedy = "give at least one named condition, as in {positive: amount > 0}";
        return new Operation.Check(atLeastOne(expressions(rules, Setting::placed), rules, remedy));
    }

    private static Operation derive(Setting columns) {
        String remedy = "give at least one column, as in {total: price * units}";
        return new Operation.Derive(atLeastOne(expressions(columns, StepSyntax::newColumn), columns, remedy));
    }

    private static Operation filter(Setting condition) {
        return new Operation.Filter(expression(condition));
    }

    private static Operation rename(Setting columns) {
        return new Operation.Rename(new LinkedHashSet<>(pairs(columns, Setting::placed, StepSyntax::newColumn)));
    }

    private static Operation select(Setting columns) {
        return new Operation.Select(atLeastOne(columns.placedItems(), columns, "select at least one column"));
    }

    private static Operation branches(Setting settings) {
        Setting when = settings.get("when");
        String remedy = "give at least one branch, as in {large: amount > 100}";
        return new Operation.Switch(
                atLeastOne(expressions(when, StepSyntax::identifier), when, remedy),
                settings.find("default").map(StepSyntax::identifier));
    }

    private static Operation union(Setting rows) {
        return switch (rows.choice(UnionRows.class)) {
            case ALL -> new Operation.Union();
        };
    }

    private static Operation unnest(Setting settings) {
        return new Operation.Unnest(
                expression(settings.get("array")),
                newColumn(settings.get("as")),
                settings.find("index").map(StepSyntax::newColumn));
    }

    private static Operation unpivot(Setting settings) {
        return new Operation.Unpivot(
                columns(settings.get("columns")),
                newColumn(settings.get("name")),
                newColumn(settings.get("value")),
                settings.find("nulls").map(nulls -> nulls.choice(Nulls.class)).orElse(Nulls.DROP) == Nulls.KEEP);
    }
}
