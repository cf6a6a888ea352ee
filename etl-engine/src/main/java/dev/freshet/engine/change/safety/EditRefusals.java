package dev.freshet.engine.change.safety;

import dev.freshet.engine.plan.PlanNode;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.FreshetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Says why a change cannot be made as it was asked for, and how it can. */
public record EditRefusals(PlanComparison plans) {
    void requireSameNameAndZone() {
        Pipeline before = plans.before.pipeline();
        Pipeline after = plans.after.pipeline();
        if (!before.name().equals(after.name())) {
            throw plans.refusal(
                    "the data folder is that of pipeline " + before.name() + ", and a name cannot change; undo that");
        } else if (!before.zone().normalized().equals(after.zone().normalized())) {
            throw plans.refusal("stored times were placed in " + before.zone()
                    + ", so the timezone cannot change; undo that, and convert in a step");
        }
        ChangePermissions.requireTables(plans.permissions.rebuilt(), plans.after);
    }

    void requireOwn(TableChange table) {
        if (!table.isOwn()) {
            throw plans.refusal(
                    "table " + table.spec().name()
                            + " may hold rows that the pipeline did not write, so it cannot be filled anew; give the pipeline a table of its own");
        }
    }

    String lack(PlanNode node) {
        return node.isSource() && node.shape().changing()
                ? "source " + node.name() + " has not kept a column that is now needed of its rows"
                : "the rows that " + node.name() + " has had so far are needed, and are kept in no state or table";
    }

    /** A refusal that names the rebuild, of at least these tables, that would allow the change. */
    public FreshetException unless(List<String> tables, String why) {
        List<String> ways = new ArrayList<>();
        allowing(plans.permissions.rebuilding(tables))
                .filter(permissions -> !permissions.rebuilt().isEmpty())
                .ifPresent(permissions -> ways.add("run \"" + permissions.command(plans.after) + "\""
                        + (permissions.sourcesInFiles().isEmpty() ? "" : " with all of the source's rows")));
        ChangePermissions fromNow =
                new ChangePermissions(plans.permissions.rebuilt(), plans.permissions.sourcesInFiles(), true);
        if (plans.permissions.rebuilt().isEmpty() && allowing(fromNow).equals(Optional.of(fromNow))) {
            ways.add("add --from-now to leave the rows so far as they are");
        }
        return plans.refusal(why + "; "
                + (ways.isEmpty()
                        ? "the history for a rebuild is gone, so undo the edit or choose another name"
                        : String.join(", or ", ways)));
    }

    /** The command with the fewest permissions, and the one with {@code --from-now} if that needs no rebuild. */
    List<String> commands() {
        Optional<ChangePermissions> least = allowing(plans.permissions)
                .filter(permissions -> !permissions.rebuilt().isEmpty() || permissions.equals(plans.permissions));
        ChangePermissions fromNow = new ChangePermissions(Set.of(), Set.of(), true);
        Optional<ChangePermissions> onlyNewRows = least.equals(Optional.of(plans.permissions))
                ? Optional.empty()
                : allowing(fromNow).filter(fromNow::equals);
        return Stream.concat(least.map(this::sparingRejects).stream(), onlyNewRows.stream())
                .map(permissions -> permissions.command(plans.after))
                .toList();
    }

    /**
     * Rows that stand rejected at a step which stays would stop the rebuild if their values change. So the other tables
     * behind the edited steps are rebuilt too where that takes no more files, and the step sees those rows again.
     */
    private ChangePermissions sparingRejects(ChangePermissions least) {
        PlanChange change = PlanChange.between(plans.before, plans.after, least, plans.gaps);
        if (least.rebuilt().isEmpty() || !change.mayOutdateRejects()) {
            return least;
        }
        List<String> behindEdits = change.steps.values().stream()
                .filter(step -> !step.isUntouched())
                .flatMap(step -> plans.tablesBehind(step.node()).stream())
                .toList();
        return allowing(least.rebuilding(behindEdits))
                .filter(wider -> wider.sourcesInFiles().equals(least.sourcesInFiles()))
                .orElse(least);
    }

    private Optional<ChangePermissions> allowing(ChangePermissions permissions) {
        try {
            return EditSafetyCheck.allowing(plans, permissions);
        } catch (FreshetException refusedEvenSo) {
            return Optional.empty();
        }
    }
}
