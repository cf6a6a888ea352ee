package dev.freshet.engine.operators.lookup;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.logical.Fingerprint;
import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.logical.Operation.Lookup.Missing;
import dev.freshet.engine.logical.Operation.NamePair;
import dev.freshet.engine.operators.dimension.ChangeTimes;
import dev.freshet.engine.operators.dimension.VersionCells;
import dev.freshet.engine.operators.join.JoinMatch;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans a {@code lookup}, which adds columns of another step's row to each row, as it arrives. */
public final class LookupStep {

    /**
     * A lookup that is known to fit its inputs.
     *
     * @param take from each added column's name to its name in the other step
     */
    private record Checked(
            LookupProbe question,
            LookupSide.Scope scope,
            Map<String, String> take,
            Missing missing,
            Optional<MemberInference.Target> inference) {
        Operator operator(OperatorContext context) {
            List<String> added =
                    take.keySet().stream().filter(context::isWanted).toList();
            List<String> taken = added.stream().map(take::get).toList();
            LookupIndex directory = scope.timed()
                    ? new VersionIndex(inference.isPresent(), context)
                    : new CurrentRowIndex(scope.match(), context);
            return new LookupOperator(
                    question, new LookupSide(scope, taken, directory), fallback(taken, context), added, context);
        }

        private MissingRowPolicy fallback(List<String> taken, OperatorContext context) {
            ByteWriter nulls = new ByteWriter();
            taken.forEach(column -> nulls.write(VersionCells.NULL));
            byte[] kept = nulls.toByteArray();
            return switch (missing) {
                case REJECT -> (rows, row, askedNull) -> null;
                case KEEP -> (rows, row, askedNull) -> kept;
                case INFER -> new MemberInference(inference.orElseThrow(), taken, context);
            };
        }
    }

    private LookupStep() {}

    public static Blueprint plan(Operation.Lookup written, PlanningContext step) {
        Checked lookup = check(written, step);
        Input other = lookup.scope().match().input();
        Blueprint blueprint =
                LookupOperator.blueprint(lookup.question(), lookup.scope(), lookup.missing() != Missing.KEEP);
        String rule = Fingerprint.of(written.match(), written.at(), written.missing());
        blueprint.picksRowsBy(lookup.missing() == Missing.KEEP ? "" : rule);
        lookup.take().forEach((name, column) -> {
            blueprint.defines(name, rule);
            Field field = other.schema().field(column).named(name);
            blueprint.carries(lookup.missing() == Missing.KEEP ? field.orNull() : field, other, column);
        });
        lookup.inference()
                .map(MemberInference.Target::numbers)
                .ifPresent(state -> blueprint.shares(state.name(), state.form()));
        return blueprint.runs(lookup::operator);
    }

    private static Checked check(Operation.Lookup lookup, PlanningContext step) {
        Input input = step.input();
        Input other = step.side(lookup.other());
        if (other.shape().changing() && other.shape().key().isEmpty()) {
            throw lookup.other()
                    .error("rows of " + other.name()
                            + " can change, but no key tells them apart; keep the key's columns");
        }
        JoinMatch match = JoinMatch.of(lookup.match(), input, other);
        Optional<JoinMatch.Side> at = lookup.at().map(column -> at(column, input, other));
        return new Checked(
                new LookupProbe(match, at),
                at.map(time -> LookupSide.Scope.versions(
                                match.right(), time.types().get(0)))
                        .orElseGet(() -> LookupSide.Scope.current(match.right())),
                take(lookup.take(), input, other),
                lookup.missing(),
                lookup.missing() == Missing.INFER
                        ? Optional.of(MemberInference.Target.plan(step, match, lookup.missingPlace()))
                        : Optional.empty());
    }

    private static JoinMatch.Side at(PlacedText column, Input input, Input other) {
        Field time = ChangeTimes.timeColumn(input, column);
        Type validity = LookupSide.Scope.timeType(other)
                .orElseThrow(() -> column.error(other.name() + " has no valid_from and valid_to to pick a version by; "
                        + "look up in a dimension step, or leave \"at\" out"));
        return new JoinMatch.Side(
                input,
                List.of(time.name()),
                List.of(Casts.commonType(time.type(), validity).orElseThrow()));
    }

    private static Map<String, String> take(List<NamePair> pairs, Input input, Input other) {
        Map<String, String> take = new LinkedHashMap<>();
        for (NamePair pair : pairs) {
            String column = other.column(pair.left()).name();
            String name = pair.right().text();
            if (input.schema().has(name) || take.put(name, column) != null) {
                throw pair.right()
                        .error("two columns would be named " + quote(name)
                                + "; take it under another name, as in take: {" + column + ": NEW_NAME}");
            }
        }
        return take;
    }
}
