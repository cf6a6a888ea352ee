package dev.freshet.engine.yaml;

import static dev.freshet.engine.yaml.StepSyntax.atLeastOne;
import static dev.freshet.engine.yaml.StepSyntax.columns;
import static dev.freshet.engine.yaml.StepSyntax.expression;
import static dev.freshet.engine.yaml.StepSyntax.expressions;
import static dev.freshet.engine.yaml.StepSyntax.names;
import static dev.freshet.engine.yaml.StepSyntax.newColumn;
import static dev.freshet.engine.yaml.StepSyntax.pairs;

import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.logical.Operation.TimeWindow;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
import dev.freshet.pipeline.sections.Pipeline;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The syntax of the steps that remember something of each group of rows. */
final class GroupingSyntax {
    private static final Form WINDOW = Form.keys()
            .required("time", Form.text(), "A timestamp, instant or date column.")
            .required("size", Form.duration(), "The length of a window.")
            .optional("slide", Form.duration(), "The time between starts; by default the size.")
            .optional("lateness", Form.duration(), "How long a window stays open after its end; by default for ever.")
            .optional(
                    "timezone",
                    Form.textSuchAs("UTC", "Europe/Berlin"),
                    "Whose midnight starts a window of whole days over an instant; by default the pipeline's.");

    private static final Form AGGREGATE = Form.keys()
            .optional("by", Form.names(), "The columns to group by.")
            .optional("values", Form.named(Form.text()), "Each new column, and its count, sum, avg, min or max.")
            .optional("window", WINDOW, "Groups by windows of time too.")
            .optional(StepSyntax.ALGORITHM, Form.text(), StepSyntax.ALGORITHM_MEANING);

    private static final Form PIVOT = Form.keys()
            .optional("by", Form.names(), "The columns to group by.")
            .required("value", Form.text(), "The aggregate in each cell, such as sum(amount).")
            .required("for", Form.text(), "The column whose values become columns.")
            .required("in", Form.listOrNamed(Form.text()), "The values that become columns.");

    private static final Form LAG = Form.keys()
            .optional("by", Form.names(), "The columns that make a group.")
            .required(
                    "values",
                    Form.named(Form.text()),
                    "Each new column, and the column whose previous value it holds.");

    private static final Form SURROGATE_KEY = Form.keys()
            .required("column", Form.text(), "The new column.")
            .required("of", Form.names(), "The columns whose values are numbered.")
            .optional("space", Form.text(), "Steps that name the same space share their numbers.");

    static final List<StepSyntax> STEPS = List.of(
            new StepSyntax(
                    "aggregate",
                    "SQL's GROUP BY over the current rows, also by windows of time.",
                    AGGREGATE,
                    GroupingSyntax::aggregate),
            new StepSyntax(
                    "distinct",
                    "One row for each combination of these columns, or of all.",
                    Form.names(),
                    GroupingSyntax::distinct),
            new StepSyntax("pivot", "Turns rows into columns.", PIVOT, GroupingSyntax::pivot),
            new StepSyntax("lag", "Adds values of the group's previous row.", LAG, GroupingSyntax::lag),
            new StepSyntax(
                    "surrogate_key",
                    "Numbers distinct values from 1, in order of arrival.",
                    SURROGATE_KEY,
                    GroupingSyntax::surrogateKey),
            new StepSyntax(
                    "unique",
                    "Rejects a row whose values in these columns a current row holds.",
                    Form.names(),
                    settings -> new Operation.Unique(columns(settings))));

    private GroupingSyntax() {}

    private static Operation aggregate(Setting settings) {
        Operation.Aggregate aggregate = new Operation.Aggregate(
                names(settings, "by"),
                settings.find("window").map(GroupingSyntax::window),
                expressions(settings.section("values"), StepSyntax::newColumn));
        if (aggregate.by().isEmpty()
                && aggregate.window().isEmpty()
                && aggregate.values().isEmpty()) {
            throw settings.error("give columns to group by or values, as in {by: [shop], values: {sales: count(*)}}");
        }
        return aggregate;
    }

    private static TimeWindow window(Setting settings) {
        Setting slideSetting = settings.find("slide").orElse(settings.get("size"));
        Duration size = positive(settings.get("size"));
        Duration slide = positive(slideSetting);
        if (slide.compareTo(size) > 0) {
            throw slideSetting.error("rows would fall between the windows; the slide can be at most the size");
        } else if (size.compareTo(slide.multipliedBy(TimeWindow.MOST_PER_ROW)) > 0) {
            throw slideSetting.error(
                    "a row would lie in more than " + TimeWindow.MOST_PER_ROW + " windows; lengthen the slide");
        }
        return new TimeWindow(
                settings.get("time").placed(),
                size,
                slide,
                settings.find("lateness").map(Setting::duration),
                settings.find("timezone").map(Pipeline::zoneOf));
    }

    private static Duration positive(Setting setting) {
        Duration duration = setting.duration().truncatedTo(ChronoUnit.MICROS);
        if (duration.isZero()) {
            throw setting.error("give a duration above zero, such as 1m");
        }
        return duration;
    }

    private static Operation distinct(Setting columns) {
        String remedy = "name at least one column, or write \"distinct: all\"";
        return new Operation.Distinct(
                columns.toString().equals("all") ? List.of() : atLeastOne(columns.placedItems(), columns, remedy));
    }

    private static Operation pivot(Setting settings) {
        Setting in = settings.get("in");
        String remedy = "list the values that become columns, as in [web, shop]";
        return new Operation.Pivot(
                names(settings, "by"),
                expression(settings.get("value")),
                settings.get("for").placed(),
                atLeastOne(pairs(in, StepSyntax::newColumn, Setting::placed), in, remedy));
    }

    private static Operation lag(Setting settings) {
        Setting values = settings.get("values");
        String remedy = "give at least one column, as in {last_price: price}";
        return new Operation.Lag(
                names(settings, "by"),
                atLeastOne(pairs(values, StepSyntax::newColumn, Setting::placed), values, remedy));
    }

    private static Operation surrogateKey(Setting settings) {
        return new Operation.SurrogateKey(
                newColumn(settings.get("column")),
                columns(settings.get("of")),
                settings.find("space").map(StepSyntax::identifier));
    }
}
