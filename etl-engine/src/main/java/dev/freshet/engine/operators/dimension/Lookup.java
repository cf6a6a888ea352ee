package dev.freshet.engine.operators.dimension;

import static dev.freshet.records.Messages.quote;
import static java.util.stream.Collectors.joining;

import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.operators.join.Match;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Names;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code lookup: {in, match, take, at, missing}} adds columns of another step's row to each row, as it arrives. */
public final class Lookup implements StepKind {
    private enum Missing {
        REJECT,
        KEEP,
        INFER
    }

    /**
     * A step's settings, once they are known to fit.
     *
     * @param take from each added column's name to its name in the other step
     */
    private record Checked(
            Question question,
            Reference.Scope scope,
            Map<String, String> take,
            Missing missing,
            Optional<Inference.Target> inference) {
        Operator operator(OperatorContext context) {
            List<String> added =
                    take.keySet().stream().filter(context::isWanted).toList();
            List<String> taken = added.stream().map(take::get).toList();
            Directory directory = scope.timed()
                    ? new VersionsByTime(inference.isPresent(), context)
                    : new CurrentRows(scope.match(), context);
            return new Enriching(
                    question, new Reference(scope, taken, directory), fallback(taken, context), added, context);
        }

        private Fallback fallback(List<String> taken, OperatorContext context) {
            ByteWriter nulls = new ByteWriter();
            taken.forEach(column -> nulls.write(Cells.NULL));
            byte[] kept = nulls.toByteArray();
            return switch (missing) {
                case REJECT -> (rows, row, askedNull) -> null;
                case KEEP -> (rows, row, askedNull) -> kept;
                case INFER -> new Inference(inference.orElseThrow(), taken, context);
            };
        }
    }

    @Override
    public String name() {
        return "lookup";
    }

    @Override
    public String meaning() {
        return "Enriches each row as it arrives.";
    }

    @Override
    public Form form() {
        return Form.keys()
                .required("in", Form.text(), "The source or step to look in.")
                .required(
                        "match",
                        Form.namedInAnyOrder(Form.text()),
                        "Each column of this input, and the column of the other that it must equal.")
                .required("take", Form.listOrNamed(Form.text()), "The columns to add.")
                .optional("at", Form.text(), "The column whose time picks the version of a dimension.")
                .optional(
                        "missing", Form.choice(Missing.class), "What to do where nothing matches; reject by default.");
    }

    @Override
    public Blueprint plan(StepContext step) {
        Checked lookup = check(step);
        Input other = lookup.scope().match().input();
        Blueprint blueprint = Enriching.blueprint(lookup.question(), lookup.scope(), lookup.missing() != Missing.KEEP);
        String rule = step.settings().entries().stream()
                .filter(entry -> !List.of("in", "take").contains(entry.name()))
                .map(entry -> entry.name() + ": " + entry.value())
                .sorted()
                .collect(joining(", "));
        blueprint.picksRowsBy(lookup.missing() == Missing.KEEP ? "" : rule);
        lookup.take().forEach((name, column) -> {
            blueprint.defines(name, rule);
            Field field = other.schema().field(column).named(name);
            blueprint.carries(lookup.missing() == Missing.KEEP ? field.orNull() : field, other, column);
        });
        lookup.inference()
                .map(Inference.Target::numbers)
                .ifPresent(state -> blueprint.shares(state.name(), state.form()));
        return blueprint.runs(lookup::operator);
    }

    private static Checked check(StepContext step) {
        Setting settings = step.settings();
        Input input = step.input();
        Input other = step.side(settings.get("in"));
        if (other.shape().changing() && other.shape().key().isEmpty()) {
            throw settings.get("in")
                    .error("rows of " + other.name()
                            + " can change, but no key tells them apart; keep the key's columns");
        }
        Match match = Match.read(settings.get("match"), input, other);
        Optional<Match.Side> at = settings.find("at").map(setting -> at(setting, input, other));
        Missing missing = settings.find("missing")
                .map(choice -> choice.choice(Missing.class))
                .orElse(Missing.REJECT);
        return new Checked(
                new Question(match, at),
                at.map(time -> Reference.Scope.versions(
                                match.right(), time.types().get(0)))
                        .orElseGet(() -> Reference.Scope.current(match.right())),
                take(settings.get("take"), input, other),
                missing,
                missing == Missing.INFER
                        ? Optional.of(Inference.Target.plan(step, match, settings.get("missing")))
                        : Optional.empty());
    }

    private static Match.Side at(Setting setting, Input input, Input other) {
        Field time = ChangeTimes.timeColumn(input, setting);
        Type validity = Reference.Scope.timeType(other)
                .orElseThrow(() -> setting.error(other.name() + " has no valid_from and valid_to to pick a version by; "
                        + "look up in a dimension step, or leave \"at\" out"));
        return new Match.Side(
                input,
                List.of(time.name()),
                List.of(Casts.commonType(time.type(), validity).orElseThrow()));
    }

    /** Reads a list of columns, or a mapping {@code {COLUMN: NEW_NAME}}. */
    private static Map<String, String> take(Setting setting, Input input, Input other) {
        List<Setting.Entry> entries = setting.isMapping()
                ? setting.entries()
                : setting.items().stream()
                        .map(item -> new Setting.Entry(item, item))
                        .toList();
        Map<String, String> take = new LinkedHashMap<>();
        for (Setting.Entry entry : entries) {
            String column = other.column(entry.key()).name();
            String name = Names.column(entry.value());
            if (input.schema().has(name) || take.put(name, column) != null) {
                throw entry.value()
                        .error("two columns would be named " + quote(name)
                                + "; take it under another name, as in take: {" + column + ": NEW_NAME}");
            }
        }
        if (take.isEmpty()) {
            throw setting.error("name at least one column; to check only that a row is there, use foreign_key");
        }
        return take;
    }
}
