package dev.freshet.engine.logical;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.Quotients;
import dev.freshet.pipeline.Setting;
import dev.freshet.pipeline.sections.TableSettings;
import dev.freshet.records.spec.SourceSpec;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** All that decides a pipeline's results. It holds no variable, no address and no secret. */
public record LogicalPlan(
        String name,
        ZoneId zone,
        Quotients quotients,
        List<SourceSpec> sources,
        List<LogicalStep> steps,
        List<TableSettings> tables,
        List<Alert> alerts) {
    /** An alert, and the source or step whose new rows it posts. */
    public record Alert(String name, PlacedText from) {}

    /** Reads what {@link #text} wrote. Places are not stored, so errors will name the given file. */
    public static LogicalPlan parse(Path file, String text) {
        return PlanCodec.read(LogicalPlan.class, Setting.ofLiteral(file, text));
    }

    /** The plan as the data folder stores it. */
    public String text() {
        return PlanCodec.stored(this);
    }

    public Optional<LogicalStep> step(String stepName) {
        return steps.stream()
                .filter(step -> step.name().text().equals(stepName))
                .findAny();
    }

    public LogicalPlan withSteps(UnaryOperator<LogicalStep> edit) {
        return new LogicalPlan(
                name, zone, quotients, sources, steps.stream().map(edit).toList(), tables, alerts);
    }

    public LogicalPlan withTables(UnaryOperator<TableSettings> edit) {
        return new LogicalPlan(
                name, zone, quotients, sources, steps, tables.stream().map(edit).toList(), alerts);
    }

    public LogicalPlan withQuotients(Quotients other) {
        return new LogicalPlan(name, zone, other, sources, steps, tables, alerts);
    }

    /**
     * The same plan, with its state laid out as under a recorded one.
     *
     * @param customForms the forms of the users' own kinds of step, by name
     */
    public LogicalPlan laidOutLike(LogicalPlan recorded, Map<String, Form> customForms) {
        return withSteps(step -> recorded.step(step.name().text())
                .map(model -> step.laidOutLike(model, customForms))
                .orElse(step));
    }
}
