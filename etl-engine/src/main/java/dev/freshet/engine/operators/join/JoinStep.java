package dev.freshet.engine.operators.join;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.sort.ExternalSorter;
import dev.freshet.engine.sort.RecordStore;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.sort.SpillingList;
import dev.freshet.engine.step.Algorithms;
import dev.freshet.engine.step.BlockingOperator;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.PlanningContext;
import dev.freshet.engine.step.Shape;
import dev.freshet.records.type.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Plans a {@code join}, which always equals SQL's join over the current rows of its two inputs. */
public final class JoinStep {

    /** What every algorithm is made from: the match, and the columns that each input gives. */
    private record Sides(JoinMatch match, List<String> kept, List<String> added, boolean outer) {
        Operator streaming(OperatorContext context) {
            return new JoinOperator(
                    new JoinSide("left", match.left(), kept, context),
                    new JoinSide("right", match.right(), added, context),
                    outer,
                    context);
        }

        BlockingOperator blocking(boolean merges, OperatorContext context, Scratch scratch) {
            BlockingJoinInput left = new BlockingJoinInput(
                    match.left(),
                    new SideColumns(match.left().input(), kept, context),
                    outer,
                    store(match.left(), merges, scratch));
            BlockingJoinInput right = new BlockingJoinInput(
                    match.right(),
                    new SideColumns(match.right().input(), added, context),
                    false,
                    store(match.right(), merges, scratch));
            return new BlockingJoin(left, right, outer, merges, context, scratch);
        }

        /** Nested loops need no order, except to cancel the rows that are taken back. */
        private static RecordStore store(JoinMatch.Side side, boolean merges, Scratch scratch) {
            return merges || side.input().shape().changing() ? new ExternalSorter(scratch) : new SpillingList(scratch);
        }
    }

    private JoinStep() {}

    public static Blueprint plan(Operation.Join join, PlanningContext step) {
        Input left = step.input();
        Input right = step.side(join.other());
        JoinMatch match = JoinMatch.of(join.match(), left, right);
        boolean outer = join.outer();
        List<String> added = right.shape().visible().stream()
                .filter(name -> !match.right().columns().contains(name))
                .toList();

        Blueprint blueprint = Blueprint.over(left).suppresses(added);
        List<String> kept = blueprint.shape().schema().names();
        for (String name : added) {
            if (left.shape().visible().contains(name)) {
                throw join.other()
                        .error("both " + left.name() + " and " + right.name() + " have a column " + quote(name)
                                + "; rename one, or leave it out with select");
            }
            Field field = right.schema().field(name);
            blueprint.carries(outer ? field.orNull() : field, right, name);
        }
        key(match).ifPresentOrElse(blueprint::keyedBy, blueprint::unkeyed);
        Sides sides = new Sides(match, kept, added, outer);
        return blueprint
                .reads(match.left().columns())
                .reads(right, match.right().columns())
                .changing(outer || left.shape().changing() || right.shape().changing())
                .paced(Pacing.IRREGULAR)
                .ignoresHistory(true)
                .offline(new Algorithms(
                        List.of(
                                new Algorithms.Blocking(
                                        "sort-merge", (context, scratch) -> sides.blocking(true, context, scratch)),
                                new Algorithms.Blocking(
                                        "nested-loops", (context, scratch) -> sides.blocking(false, context, scratch))),
                        step.algorithm()))
                .remembers("the current rows of both sides", match.left().columns())
                .partitions(left, match.left()::values)
                .partitions(right, match.right()::values)
                .runs(sides::streaming);
    }

    /** The left key, and what else it takes to tell apart the partners of one left row. */
    private static Optional<List<String>> key(JoinMatch match) {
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
