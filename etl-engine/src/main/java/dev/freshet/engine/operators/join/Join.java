package dev.freshet.engine.operators.join;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.Shape;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.type.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code join: {with, match, kind}} is always equal to SQL's join over the current rows of its two inputs. */
public final class Join implements StepKind {
    private enum Kind {
        INNER,
        LEFT
    }

    @Override
    public String name() {
        return "join";
    }

    @Override
    public Blueprint plan(StepContext step) {
        Setting settings = step.settings().withKeys("with", "match", "kind");
        Input left = step.input();
        Input right = step.side(settings.get("with"));
        Match match = Match.read(settings.get("match"), left, right);
        boolean outer =
                settings.find("kind").map(kind -> kind.choice(Kind.class)).orElse(Kind.INNER) == Kind.LEFT;
        List<String> added = right.shape().visible().stream()
                .filter(name -> !match.right().columns().contains(name))
                .toList();

        Blueprint blueprint = Blueprint.over(left).suppresses(added);
        List<String> kept = blueprint.shape().schema().names();
        for (String name : added) {
            if (left.shape().visible().contains(name)) {
                throw settings.get("with")
                        .error("both " + left.name() + " and " + right.name() + " have a column " + quote(name)
                                + "; rename one, or leave it out with select");
            }
            Field field = right.schema().field(name);
            blueprint.carries(outer ? field.orNull() : field, right, name);
        }
        key(match).ifPresentOrElse(blueprint::keyedBy, blueprint::unkeyed);
        return blueprint
                .reads(match.left().columns())
                .reads(right, match.right().columns())
                .changing(outer || left.shape().changing() || right.shape().changing())
                .paced(Pacing.IRREGULAR)
                .remembers("the current rows of both sides", match.left().columns())
                .runs(context -> new Joining(
                        new JoinSide("left", match.left(), kept, context),
                        new JoinSide("right", match.right(), added, context),
                        outer,
                        context));
    }

    /** The left key, and what else it takes to tell apart the partners of one left row. */
    private static Optional<List<String>> key(Match match) {
        Optional<List<String>> leftKey = match.left().input().shape().key();
        if (match.right().isUnique()) {
            return leftKey;
        }
        Shape right = match.right().input().shape();
        return leftKey.flatMap(first -> right.key()
                .map(key -> key.stream()
                        .filter(name -> !match.right().columns().contains(name))
                        .toList())
                .filter(rest -> !rest.isEmpty() && right.visible().containsAll(rest))
                .map(rest -> Stream.concat(first.stream(), rest.stream()).toList()));
    }
}
