package dev.freshet.engine.yaml;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.engine.logical.LogicalPlan;
import dev.freshet.engine.logical.LogicalStep;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.Setting;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.pipeline.sections.StepSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns a pipeline file into a logical plan. */
public final class YamlFrontEnd {
    private final Map<String, StepSyntax> syntaxes = new TreeMap<>();

    public YamlFrontEnd(List<StepKind> customKinds) {
        Stream.of(RowSyntax.STEPS, GroupingSyntax.STEPS, MatchingSyntax.STEPS)
                .flatMap(List::stream)
                .forEach(syntax -> syntaxes.put(syntax.name(), syntax));
        for (StepKind kind : customKinds) {
            StepSyntax syntax = new StepSyntax(
                    kind.name(), kind.meaning(), kind.form(), settings -> new Operation.Custom(kind.name(), settings));
            if (syntaxes.put(kind.name(), syntax) != null) {
                throw new FreshetException(
                        Fault.USAGE,
                        "two kinds of step are named " + quote(kind.name()) + "; rename "
                                + kind.getClass().getName() + "'s");
            }
        }
    }

    /** Every kind of step, in the order of their names. */
    public Collection<StepSyntax> syntaxes() {
        return List.copyOf(syntaxes.values());
    }

    public LogicalPlan read(Pipeline pipeline) {
        return new LogicalPlan(
                pipeline.name(),
                pipeline.zone(),
                pipeline.quotients(),
                pipeline.sources().stream().map(SourceSettings::spec).toList(),
                pipeline.steps().stream().map(this::read).toList(),
                pipeline.tables(),
                pipeline.alerts().stream()
                        .map(alert ->
                                new LogicalPlan.Alert(alert.name(), alert.from().placed()))
                        .toList());
    }

    private LogicalStep read(StepSettings step) {
        Setting.Entry only = onlyOperation(step);
        StepSyntax syntax = syntax(only.key());
        Setting settings = only.value();
        syntax.form().check(settings);
        Operation operation = syntax.reader().apply(settings);
        Optional<PlacedText> algorithm = Optional.empty();
        if (operation instanceof Operation.Join || operation instanceof Operation.Aggregate) {
            algorithm = settings.find(StepSyntax.ALGORITHM).map(Setting::placed);
            settings = settings.without(StepSyntax.ALGORITHM);
        }
        List<PlacedText> inputs = StepSyntax.atLeastOne(
                step.from().placedItems(), step.from(), "name the source or step that " + step.name() + " reads");
        return new LogicalStep(
                step.name(),
                inputs,
                step.from().place(),
                operation,
                settings.place(),
                algorithm,
                settings.toString(),
                "");
    }

    private Setting.Entry onlyOperation(StepSettings step) {
        List<Setting.Entry> operations = step.operations();
        operations.forEach(operation -> syntax(operation.key()));
        if (operations.isEmpty()) {
            throw step.name()
                    .error("step " + quote(step.name().text()) + " does nothing; add one of "
                            + String.join(", ", syntaxes.keySet()));
        } else if (operations.size() > 1) {
            Setting second = operations.get(1).key();
            throw second.error("a step does one thing; move " + second.text() + " to a step of its own");
        }
        return operations.get(0);
    }

    private StepSyntax syntax(Setting key) {
        StepSyntax syntax = syntaxes.get(key.text());
        if (syntax == null) {
            throw key.error("unknown key " + quote(key.text()) + suggestion(key.text(), syntaxes.keySet()));
        }
        return syntax;
    }
}
