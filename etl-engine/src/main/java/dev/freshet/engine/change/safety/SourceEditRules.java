package dev.freshet.engine.change.safety;

import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Relayout;
import dev.freshet.engine.step.Storing;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Decides whether an edit of a source is safe. A source's rows cannot be computed again, so an edit that they do not
 * survive is refused.
 */
final class SourceEditRules {
    private final PlanComparison plans;

    SourceEditRules(PlanComparison plans) {
        this.plans = plans;
    }

    StepChange of(PlanNode source) {
        Optional<PlanNode> counterpart = plans.counterpart(source);
        StepProvenance provenance = StepProvenance.ofSource(source);
        if (counterpart.isEmpty()) {
            plans.note(source, provenance);
            return StepChange.fresh(source, counterpart, false);
        }
        PlanNode old = counterpart.get();
        requireSameKey(old, source);
        source.shape().schema().fields().forEach(field -> requireWider(old, field));
        Schema oldColumns = old.shape().schema();
        // A followed table has had values in the new column all along. If it is never copied, they count as not kept.
        Predicate<String> hadValues =
                name -> oldColumns.has(name) || ChangePermissions.skipsCopies(source.name(), plans.after);
        List<String> added =
                source.shape().visible().stream().filter(hadValues.negate()).toList();
        List<String> mended = source.shape().visible().stream()
                .filter(name -> plans.permissions.readsRowsOf(source.name())
                        && plans.gaps.has(HistoryGaps.ofSource(source.name(), name)))
                .toList();
        plans.note(source, provenance.with(added, name -> StepProvenance.NULL).withOtherValues(mended));
        if (!(plans.emptyOperator(source) instanceof Storing now && plans.emptyOperator(old) instanceof Storing then)) {
            return StepChange.kept(source, counterpart, List.of(), List.of());
        }
        Schema stored = then.layouts().get(0);
        Schema storing = now.layouts().get(0);
        List<String> blank = storing.names().stream()
                .filter(name -> stored.has(name)
                        ? plans.gaps.has(HistoryGaps.ofSource(source.name(), name))
                        : hadValues.test(name))
                .toList();
        List<Relayout> relayouts = IntStream.range(0, now.layouts().size())
                .mapToObj(i -> byName(then.layouts().get(i), now.layouts().get(i)))
                .toList();
        return StepChange.kept(source, counterpart, relayouts, blank);
    }

    private Relayout byName(Schema stored, Schema storing) {
        Set<String> kept = storing.names().stream().filter(stored::has).collect(Collectors.toSet());
        return new Relayout(stored, storing, kept, plans.zone());
    }

    private void requireSameKey(PlanNode old, PlanNode source) {
        if (!old.shape()
                .key()
                .map(key -> keyForm(old, key))
                .equals(source.shape().key().map(key -> keyForm(source, key)))) {
            throw refusal(source, "has another key");
        }
    }

    private void requireWider(PlanNode old, Field field) {
        Schema before = old.shape().schema();
        String column = "column " + Messages.quote(field.name());
        if (!field.nullable()
                && (!before.has(field.name()) || before.field(field.name()).nullable())) {
            throw plans.refusal(
                    column + " of source " + old.name()
                            + " is not null, which the rows so far and their senders were not held to; let it be NULL, and require a value with a check");
        } else if (before.has(field.name())
                && !WideningRules.ofType(before.field(field.name()).type(), field.type())) {
            throw refusal(
                    old,
                    "changes " + column + " from " + before.field(field.name()).type() + " to " + field.type()
                            + ", which is not wider");
        }
    }

    private static List<String> keyForm(PlanNode source, List<String> key) {
        return key.stream()
                .map(name -> name + " "
                        + Relayout.encoding(source.shape().schema().field(name).type()))
                .toList();
    }

    private FreshetException refusal(PlanNode source, String what) {
        return plans.refusal("source " + source.name() + " " + what
                + "; undo that, or add a source of another name and send it the rows");
    }
}
