package dev.freshet.pipeline;

import static java.util.stream.Collectors.joining;

import dev.freshet.records.spec.SourceSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The parts of a pipeline that decide its results, as text from which it can be planned again. It holds no variable, no
 * path and no secret.
 */
public final class Definition {
    private static final List<String> RESULTS = List.of("name", "timezone", "quotients", "steps", "tables");

    /** Where the pipeline runs, which is today's business. */
    private static final List<String> SURROUNDINGS = List.of("warehouse", "engine", "log", "security");

    private Definition() {}

    public static String of(Pipeline pipeline) {
        List<String> sections = new ArrayList<>();
        RESULTS.forEach(
                key -> pipeline.written().find(key).ifPresent(section -> sections.add(key + ": " + section.literal())));
        sections.add("sources: " + mapping(pipeline.sources().stream().map(source -> source(source.spec()))));
        sections.add("alerts: "
                + mapping(pipeline.alerts().stream()
                        .map(alert -> Setting.literal(alert.name()) + ": {from: "
                                + alert.from().literal() + ", webhook: none}")));
        return String.join("\n", sections) + "\n";
    }

    /** The defined pipeline, in the surroundings of another. Its alerts lead nowhere. */
    public static Pipeline read(String definition, Pipeline surroundings) {
        Setting root = YamlReader.read(surroundings.file(), definition, Variables.NONE);
        List<Setting.Entry> entries = new ArrayList<>(root.entries());
        for (Setting.Entry section : surroundings.written().entries()) {
            if (SURROUNDINGS.contains(section.name())) {
                // Senders' tokens name sources, which the defined pipeline may lack.
                List<Setting.Entry> keys = section.value().entries().stream()
                        .filter(key -> !key.name().equals("senders"))
                        .toList();
                entries.add(new Setting.Entry(
                        section.key(), new Setting(section.value().place(), new Setting.Mapping(keys))));
            }
        }
        return PipelineReader.read(new Setting(root.place(), new Setting.Mapping(entries)));
    }

    /**
     * The edited pipeline, with the keys of its steps' settings in the order that the definition has, wherever their
     * order has no meaning. Fingerprints and the layout of stored keys follow the written order, so this is what makes
     * a reordering no change.
     *
     * @param forms by kind of step
     */
    public static Pipeline orderLike(String definition, Pipeline edited, Map<String, Form> forms) {
        Setting recorded =
                YamlReader.read(edited.file(), definition, Variables.NONE).section("steps");
        return PipelineReader.read(edited.written()
                .edited(
                        "steps",
                        steps -> steps.withValues(step -> step.value()
                                .withValues(operation -> KeyOrder.like(
                                        recorded.section(step.name()).section(operation.name()),
                                        operation.value(),
                                        forms.getOrDefault(operation.name(), Form.anything()))))));
    }

    private static String source(SourceSpec source) {
        return Setting.literal(source.name()) + ": {key: "
                + source.key().stream().map(Setting::literal).toList() + ", columns: "
                + mapping(source.schema().fields().stream()
                        .map(field -> Setting.literal(field.name()) + ": " + Setting.literal(field.declaration())))
                + source.orderBy()
                        .map(column -> ", order_by: " + Setting.literal(column))
                        .orElse("")
                + "}";
    }

    private static String mapping(Stream<String> entries) {
        return entries.collect(joining(", ", "{", "}"));
    }
}
