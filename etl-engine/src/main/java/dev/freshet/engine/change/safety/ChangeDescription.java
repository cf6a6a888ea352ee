package dev.freshet.engine.change.safety;

import static java.util.stream.Collectors.joining;

import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Keeping;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A change of plan in plain words. */
final class ChangeDescription {
    private final PlanChange change;
    private final PlanComparison plans;
    private final List<String> lines = new ArrayList<>();

    ChangeDescription(PlanChange change) {
        this.change = change;
        this.plans = change.plans;
    }

    List<String> lines() {
        change.steps.values().forEach(this::describe);
        Set<PlanNode> continued = change.steps.values().stream()
                .flatMap(step -> step.old().stream())
                .collect(Collectors.toSet());
        plans.before.nodes().stream()
                .filter(old -> !continued.contains(old))
                .forEach(old ->
                        lines.add(name(old) + " goes" + (old.isSource() ? ", and its senders will be refused" : "")));
        change.tables().forEach(this::describe);
        plans.before.tableSpecs().stream()
                .map(TableSpec::name)
                .filter(name -> change.tables().stream()
                        .noneMatch(table -> table.spec().name().equals(name)))
                .forEach(name -> lines.add(
                        "table " + name + " is no longer written; it stays in the warehouse until you drop it"));
        lines.addAll(PlanChange.lateAdoptions(plans.before, plans.after));
        return lines;
    }

    private void describe(StepChange step) {
        PlanNode node = step.node();
        BackfillSource.Manner manner =
                change.rowSource(node).orElse(null) instanceof BackfillSource.Run run ? run.manner() : null;
        if (step.old().isEmpty()) {
            lines.add(name(node) + " is new" + outcome(step, manner));
        } else if (node.isSource()) {
            describeColumns(
                    name(node),
                    step.old().get().shape().schema(),
                    node.shape().schema(),
                    untilFilled(node),
                    ", and senders must stop sending it");
            if (!step.old().get().fingerprint().equals(node.fingerprint())) {
                lines.add(name(node) + " takes changes "
                        + (node.description().isEmpty() ? "as they come" : "in " + node.description())
                        + " from now on");
            }
        } else if (!step.old().get().fingerprint().equals(node.fingerprint())) {
            lines.add(name(node) + " is edited" + outcome(step, manner));
        } else if (manner == BackfillSource.Manner.ANEW
                || (manner == BackfillSource.Manner.AGAIN && node.blueprint().keeping() == Keeping.ANSWERS)) {
            lines.add(name(node) + " takes the existing rows again, as if they came now");
        }
        step.blank().stream()
                .filter(column -> !change.mended(step).contains(column)
                        && !plans.gaps.has(HistoryGaps.ofSource(node.name(), column)))
                .forEach(column -> lines.add(name(node) + " starts to keep " + column
                        + ", which each row lacks until it next changes" + howToFill(node)));
        if (plans.permissions.sourcesInTables().contains(node.name())) {
            lines.add(
                    name(node) + " gets " + String.join(", ", change.mended(step)) + " from the table that it follows");
        }
    }

    /** When a new column gets its values in a source's older rows, if the source can tell them again. */
    private String untilFilled(PlanNode node) {
        SourceSettings source = plans.after.pipeline().source(node.name()).orElseThrow();
        if (source.keyedTable().isPresent() && !ChangePermissions.skipsCopies(node.name(), plans.after)) {
            return " until the agent has copied its table again";
        }
        return source.spec().isKeyed() && source.live().orElse(null) instanceof LiveSource.Kafka
                ? " until the agent is started once with --resnapshot " + node.name()
                : "";
    }

    /** A repair would also send the rows that {@code snapshot: false} has left out. */
    private String howToFill(PlanNode source) {
        String command = ChangePermissions.skipsCopies(source.name(), plans.after) ? "rebuild" : "reconcile --repair";
        return ChangePermissions.hasTable(source.name(), plans.after)
                ? "; \"freshet " + command + "\" fills it in from the source's table"
                : "";
    }

    private String outcome(StepChange step, BackfillSource.@Nullable Manner manner) {
        if (manner == BackfillSource.Manner.ANEW) {
            return change.leavesOutRows(step.node())
                    ? ", and leaves out the rows so far"
                    : ", and starts from the existing rows";
        } else if (!step.node().blueprint().isGate() || step.rules() == StepChange.Rules.SAME) {
            return "";
        }
        boolean tried = step.rules() == StepChange.Rules.TO_PROVE && manner != null;
        return (tried
                        ? ": the rows that have passed must meet its rules too"
                        : ": the rows that have passed stay, untried")
                + (step.old().isPresent() ? ", and those that it has rejected wait for \"freshet replay\"" : "");
    }

    private void describe(TableChange table) {
        String name = "table " + table.spec().name();
        if (table.filled()) {
            lines.add(name + (table.before().isEmpty() ? " is new, and is filled" : " is filled anew") + " from "
                    + origins(table.table().from()));
        } else if (table.before().isEmpty()) {
            lines.add(name + " is new, and gets the rows that come from now on");
        } else {
            TableSpec before = table.before().get();
            describeColumns(
                    name,
                    before.schema(),
                    table.spec().schema(),
                    "",
                    ", which stays in the warehouse and is no longer written");
            if (!before.group().equals(table.spec().group())) {
                lines.add(name + " moves to group " + table.spec().group());
            }
        }
    }

    private void describeColumns(String owner, Schema before, Schema after, String ofAddition, String ofRemoval) {
        for (Field field : after.fields()) {
            if (!before.has(field.name())) {
                lines.add(owner + " gains column " + field.name() + " " + field.type()
                        + ", which is NULL in the rows so far" + ofAddition);
            } else if (!before.field(field.name()).type().equals(field.type())) {
                lines.add(owner + " widens " + field.name() + " from "
                        + before.field(field.name()).type() + " to " + field.type());
            } else if (field.nullable() && !before.field(field.name()).nullable()) {
                lines.add(owner + " lets " + field.name() + " be NULL");
            }
        }
        before.names().stream()
                .filter(name -> !after.has(name))
                .forEach(name -> lines.add(owner + " loses column " + name + ofRemoval));
    }

    private String origins(PlanNode node) {
        return change.origins(node)
                .map(origin -> {
                    if (origin.getValue() instanceof BackfillSource.FromTable table) {
                        return "table " + table.table().name();
                    } else if (origin.getValue() instanceof BackfillSource.FromFiles) {
                        return "the files of " + origin.getKey().name();
                    }
                    return origin.getValue() instanceof BackfillSource.FromState
                            ? "the state of " + origin.getKey().name()
                            : "what " + origin.getKey().name() + " gets from now on";
                })
                .distinct()
                .collect(joining(" and "));
    }

    private static String name(PlanNode node) {
        return (node.isSource() ? "source " : "step ") + node.name();
    }
}
