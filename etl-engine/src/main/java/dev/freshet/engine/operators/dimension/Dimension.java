package dev.freshet.engine.operators.dimension;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Names;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import java.util.List;

/**
 * {@code dimension: {surrogate_key, time, history, previous}} keeps the versions of a keyed input's rows. It puts out
 * the surrogate key, the input's columns, the previous values, and when each version is valid, in this order.
 */
public final class Dimension implements StepKind {
    static final String VALID_FROM = "valid_from";
    static final String VALID_TO = "valid_to";
    static final String IS_CURRENT = "is_current";
    static final String PREVIOUS = "previous_";

    @Override
    public String name() {
        return "dimension";
    }

    @Override
    public String meaning() {
        return "Keeps a slowly changing dimension of a keyed input.";
    }

    @Override
    public Form form() {
        return Form.keys()
                .required("surrogate_key", Form.text(), "The new column that numbers the versions.")
                .optional("time", Form.text(), "The column that says when a change was made.")
                .optional("history", Form.names(), "A change in these opens a new version.")
                .optional("previous", Form.names(), "Each of these gets a column with its previous value.");
    }

    @Override
    public Blueprint plan(StepContext step) {
        Setting settings = step.settings();
        Input input = step.input();
        List<String> key = input.shape()
                .key()
                .filter(input.shape().visible()::containsAll)
                .orElseThrow(() -> settings.error("a dimension needs a key to tell its members apart, and "
                        + input.name() + " has none; give the source a key, and keep its columns"));
        ChangeTimes times = ChangeTimes.plan(step, settings.find("time"));
        List<String> history = columns(input, settings, "history");
        List<String> previous = columns(input, settings, "previous");

        Blueprint blueprint = Blueprint.over(input).suppressesAll();
        String surrogateKey = Names.column(settings.get("surrogate_key"));
        create(blueprint, new Field(surrogateKey, Type.BIGINT, false), input, settings.get("surrogate_key"));
        for (String name : input.shape().visible()) {
            // An inferred member has nothing but its key.
            Field field = input.schema().field(name);
            blueprint.carries(key.contains(name) ? field : field.orNull(), input, name);
        }
        for (String name : previous) {
            create(
                    blueprint,
                    input.schema().field(name).named(PREVIOUS + name).orNull(),
                    input,
                    settings.get("previous"));
        }
        create(blueprint, new Field(VALID_FROM, times.type(), true), input, settings);
        create(blueprint, new Field(VALID_TO, times.type(), true), input, settings);
        create(blueprint, new Field(IS_CURRENT, Type.BOOLEAN, false), input, settings);

        Blueprint.Shared numbers = SurrogateKeys.of(step.name());
        return blueprint
                // Whoever mends a rejected row needs to see all of it.
                .shows(input.shape().visible())
                .reads(key)
                .reads(times.column().stream().toList())
                .picksRowsBy("versions of " + step.name() + " by " + times.column())
                .keeps(Keeping.HISTORY)
                .changing(true)
                .keyedBy(List.of(surrogateKey))
                .paced(Pacing.IRREGULAR)
                .remembers("the versions of each member", key)
                .shares(numbers.name(), numbers.form())
                // A member inferred for one dimension must not show in another that looks the same.
                .describedAs(step.name() + " " + settings)
                .runs(context -> new Versioning(
                        new Attributes(input, times.column(), history, previous, context),
                        times,
                        new SurrogateKeys(context.sharedState(numbers.name())),
                        context));
    }

    private static List<String> columns(Input input, Setting settings, String key) {
        List<String> names = settings.find(key).map(input::columns).orElse(List.of());
        if (!input.shape().visible().containsAll(names)) {
            throw settings.get(key).error("only a column of the dimension can be listed here; select it first");
        }
        return names;
    }

    private static void create(Blueprint blueprint, Field field, Input input, Setting cause) {
        if (input.shape().visible().contains(field.name())
                || blueprint.shape().schema().has(field.name())) {
            throw cause.error("the dimension would have two columns named " + quote(field.name()) + "; rename one");
        }
        blueprint.creates(field, List.of()).defines(field.name(), field.name());
    }
}
