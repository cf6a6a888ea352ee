package dev.freshet.engine.operators.dimension;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.logical.Fingerprint;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.pipeline.Place;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import java.util.List;

/**
 * Plans a {@code dimension}, which keeps the versions of a keyed input's rows. It puts out the surrogate key, the input's
 * columns, the previous values, and when each version is valid, in this order.
 */
public final class DimensionStep {
    public static final String VALID_FROM = "valid_from";
    public static final String VALID_TO = "valid_to";
    static final String IS_CURRENT = "is_current";
    static final String PREVIOUS = "previous_";

    private DimensionStep() {}

    public static Blueprint plan(Operation.Dimension dimension, PlanningContext step) {
        Input input = step.input();
        List<String> key = input.shape()
                .key()
                .filter(input.shape().visible()::containsAll)
                .orElseThrow(() -> step.place()
                        .error("a dimension needs a key to tell its members apart, and " + input.name()
                                + " has none; give the source a key, and keep its columns"));
        ChangeTimes times = ChangeTimes.plan(step, dimension.time());
        List<String> history = columns(input, dimension.history());
        List<String> previous = columns(input, dimension.previous());

        Blueprint blueprint = Blueprint.over(input).suppressesAll();
        String surrogateKey = dimension.surrogateKey().text();
        create(
                blueprint,
                new Field(surrogateKey, Type.BIGINT, false),
                input,
                dimension.surrogateKey().place());
        for (String name : input.shape().visible()) {
            // An inferred member has nothing but its key.
            Field field = input.schema().field(name);
            blueprint.carries(key.contains(name) ? field : field.orNull(), input, name);
        }
        for (PlacedText name : dimension.previous()) {
            create(blueprint, input.column(name).named(PREVIOUS + name.text()).orNull(), input, name.place());
        }
        create(blueprint, new Field(VALID_FROM, times.type(), true), input, step.place());
        create(blueprint, new Field(VALID_TO, times.type(), true), input, step.place());
        create(blueprint, new Field(IS_CURRENT, Type.BOOLEAN, false), input, step.place());

        Blueprint.Shared numbers = SurrogateKeys.of(step.name());
        return blueprint
                // Whoever mends a rejected row needs to see all of it.
                .shows(input.shape().visible())
                .reads(key)
                .reads(times.column().stream().toList())
                .picksRowsBy(Fingerprint.of(step.name(), times.column()))
                .keeps(Keeping.HISTORY)
                .changing(true)
                .keyedBy(List.of(surrogateKey))
                .paced(Pacing.IRREGULAR)
                .remembers("the versions of each member", key)
                .shares(numbers.name(), numbers.form())
                .resolvesTo(new Operation.Dimension(
                        dimension.surrogateKey(),
                        times.column().map(name -> new PlacedText(name, step.place(), -1)),
                        dimension.history(),
                        dimension.previous()))
                .runs(context -> new DimensionOperator(
                        new DimensionAttributes(input, times.column(), history, previous, context),
                        times,
                        new SurrogateKeys(context.sharedState(numbers.name())),
                        context));
    }

    private static List<String> columns(Input input, List<PlacedText> listed) {
        List<String> names = input.columns(listed);
        for (PlacedText name : listed) {
            if (!input.shape().visible().contains(name.text())) {
                throw name.error("only a column of the dimension can be listed here; select it first");
            }
        }
        return names;
    }

    private static void create(Blueprint blueprint, Field field, Input input, Place cause) {
        if (input.shape().visible().contains(field.name())
                || blueprint.shape().schema().has(field.name())) {
            throw cause.error("the dimension would have two columns named " + quote(field.name()) + "; rename one");
        }
        blueprint.creates(field, List.of()).defines(field.name(), field.name());
    }
}
