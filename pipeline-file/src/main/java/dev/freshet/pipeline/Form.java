package dev.freshet.pipeline;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * What a part of the pipeline file may look like. The file is checked against its form before it is read, and the JSON
 * Schema for editors is made from the same form, so a key that is not declared is neither accepted nor offered.
 *
 * <p>A form checks keys and nesting. What a value says is checked when it is read, as it may hold a variable that this
 * command does not need.
 */
public sealed interface Form
        permits Keys, Forms.Value, Forms.ListOf, Forms.Named, Forms.Either, Forms.CheckedElsewhere {
    /** Throws a {@link PipelineException} that points at the first thing that does not fit. */
    void check(Setting setting);

    /** This form in JSON Schema, draft 7, as maps and lists. */
    Map<String, Object> jsonSchema();

    /** A mapping with fixed keys, to be declared one by one. */
    static Keys keys() {
        return new Keys(List.of(), false);
    }

    /** Any single value: a name, a path, an expression. */
    static Form text() {
        return new Forms.Value(Map.of("type", List.of("string", "number", "boolean")));
    }

    static Form textOrNull() {
        return new Forms.Value(Map.of("type", List.of("string", "number", "boolean", "null")));
    }

    static Form integer() {
        return Forms.Value.orVariable(Map.of("type", List.of("integer", "string"), "pattern", "^-?[0-9_]+$"));
    }

    static Form truth() {
        return Forms.Value.orVariable(Map.of("enum", List.of(true, false, "true", "false")));
    }

    static Form duration() {
        return Forms.Value.orVariable(Map.of("type", "string", "pattern", Units.durationPattern()));
    }

    static Form size() {
        return Forms.Value.orVariable(Map.of("type", "string", "pattern", Units.sizePattern()));
    }

    /** What {@link Setting#choice} reads. */
    static Form choice(Class<? extends Enum<?>> choices) {
        List<String> names =
                Arrays.stream(choices.getEnumConstants()).map(Setting::spelling).toList();
        return Forms.Value.orVariable(Map.of("enum", names));
    }

    /** Any single value, for which an editor offers these. */
    static Form textSuchAs(String... examples) {
        return new Forms.Value(Map.of("type", "string", "examples", List.of(examples)));
    }

    /** What {@link Setting#items} reads: a list, or a lone value. */
    static Form listOf(Form item) {
        return new Forms.ListOf(item);
    }

    /** A list of names, as of columns. */
    static Form names() {
        return listOf(text());
    }

    /** What {@link Setting#entries} reads: a mapping whose keys the user chooses. */
    static Form named(Form value) {
        return new Forms.Named(value, true);
    }

    /** The same where the order of the keys has no meaning, so that another order is no edit of the pipeline. */
    static Form namedInAnyOrder(Form value) {
        return new Forms.Named(value, false);
    }

    /** A list of values, or a mapping that gives each a name. */
    static Form listOrNamed(Form value) {
        return either(named(value), listOf(value));
    }

    /** The first form for a mapping, and the second for anything else. */
    static Form either(Form mapping, Form other) {
        return new Forms.Either(mapping, other);
    }

    /** For what is checked elsewhere. An editor can offer no help with it. */
    static Form anything() {
        return checkedElsewhere(Map.of());
    }

    /** The same, with a JSON Schema for editors. */
    static Form checkedElsewhere(Map<String, Object> jsonSchema) {
        return new Forms.CheckedElsewhere(jsonSchema);
    }
}
