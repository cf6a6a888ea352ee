package dev.freshet.engine.change.safety;

import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Relayout;
import java.util.List;
import java.util.Optional;

/**
 * What becomes of a source or step of the new plan.
 *
 * @param old its counterpart in the old plan
 * @param relayouts how its stored rows carry over, if they are to be rewritten
 * @param continues whether it stands by the rows that it has passed and rejected so far
 * @param blank the columns that it starts to store now, with no values for its existing rows
 */
public record StepChange(
        PlanNode node,
        Optional<PlanNode> old,
        Fate fate,
        List<Relayout> relayouts,
        boolean continues,
        Rules rules,
        List<String> blank) {
    /** What happens to its state. */
    enum Fate {
        KEPT,
        /** It is emptied, and made again from the inputs' current rows. */
        FRESH
    }

    /** What has happened to the rules by which it {@linkplain StepProvenance#onlyRejects rejects} rows. */
    public enum Rules {
        SAME,
        /** They are new, and rows that have passed need not meet them, or plainly do. */
        FROM_NOW,
        /** They are new, and rows that have passed must meet them too. */
        TO_PROVE
    }

    static StepChange kept(PlanNode node, Optional<PlanNode> old, List<Relayout> relayouts, List<String> blank) {
        boolean rewrites = !relayouts.stream().allMatch(Relayout::changesNothing);
        return new StepChange(
                node, old, Fate.KEPT, rewrites ? relayouts : List.of(), old.isPresent(), Rules.SAME, blank);
    }

    static StepChange fresh(PlanNode node, Optional<PlanNode> old, boolean continues) {
        return new StepChange(node, old, Fate.FRESH, List.of(), continues, Rules.SAME, List.of());
    }

    static StepChange stateless(PlanNode node, Optional<PlanNode> old, boolean continues, Rules rules) {
        return new StepChange(node, old, Fate.KEPT, List.of(), continues, rules, List.of());
    }

    public boolean isFresh() {
        return fate == Fate.FRESH;
    }

    /** Whether it does just what it did. */
    boolean isUntouched() {
        return old.filter(was -> was.fingerprint().equals(node.fingerprint())
                        && was.shape().equals(node.shape()))
                .isPresent();
    }
}
