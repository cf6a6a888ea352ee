package dev.freshet.engine.change.backfill;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.change.safety.PlanChange;
import dev.freshet.engine.change.safety.PlanComparison;
import dev.freshet.engine.change.safety.StepChange;
import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.flow.driver.StepRun;
import dev.freshet.engine.flow.driver.StoredStep;
import dev.freshet.engine.operators.source.LateChangeDetector;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.Recalling;
import dev.freshet.engine.step.Storing;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The first part of a {@link Backfill}: drops the state that is no longer valid, and rewrites that which is. */
record StateMigration(PlanChange change, StateStore store, Moment moment, Backfill.Surroundings surroundings) {
    void run() {
        Set<PlanNode> kept = new HashSet<>();
        Set<PlanNode> keepingRejects = new HashSet<>();
        for (StepChange step : change.steps.values()) {
            step.old().filter(old -> !step.isFresh()).ifPresent(kept::add);
            step.old().filter(old -> !change.forgetsRejects(step)).ifPresent(old -> {
                requireWholeRejects(step.node(), old);
                keepingRejects.add(old);
            });
        }
        for (PlanNode old : change.before().nodes()) {
            if (!kept.contains(old)) {
                stored(old).forgetState();
            }
            if (!keepingRejects.contains(old)) {
                stored(old).forgetRejects();
            }
        }
        Set<String> shared = sharedStates(change.after());
        sharedStates(change.before()).stream()
                .filter(name -> !shared.contains(name))
                .forEach(name -> StoredStep.sharedState(store, name).clear());
        change.steps.values().forEach(this::carryOver);
    }

    private void carryOver(StepChange step) {
        if (!step.relayouts().isEmpty()) {
            ((Storing) stored(step.node()).newOperator()).reshape(step.relayouts());
        }
        if (step.rules() != StepChange.Rules.SAME) {
            stored(step.node()).noteEditedRules();
        }
        if (!change.mended(step).isEmpty()) {
            fillColumns(step.node(), change.mended(step));
        }
    }

    private void requireWholeRejects(PlanNode node, PlanNode old) {
        PlanComparison plans = change.plans;
        Optional<String> lacking = plans.lackingInRejects(node, old);
        if (lacking.isPresent() && stored(old).openRejects() > 0) {
            throw plans.refusal(
                    "the rows that stand rejected at " + node.name() + " would lack " + Messages.quote(lacking.get())
                            + "; replay them before this part of the edit, or give them up with \"freshet replay "
                            + change.after().pipeline().file() + " --step " + node.name() + " --discard\"");
        }
    }

    /**
     * Deleting a key shows its stored row, which is then put back with the given values in these columns.
     *
     * <p>A followed table is further on than the state. That does no harm: the changes between are still to come, and each
     * brings its whole row. So a key that only one of the two has is passed over.
     */
    private void fillColumns(PlanNode source, List<String> columns) {
        boolean followed = change.permissions().sourcesInTables().contains(source.name());
        Schema schema = source.shape().schema();
        long[] unfilled = {0};
        ((Recalling) stored(source).newOperator()).recall(rows -> unfilled[0] += rows.size());
        PackBuilder images = new PackBuilder(schema);
        StepRun deleting = stored(source)
                .showingRejects(
                        moment,
                        rows -> IntStream.range(0, rows.size()).forEach(row -> images.putRow(rows, row)),
                        reject -> {});
        StepRun restoring = stored(source).showingRejects(moment, rows -> {}, reject -> {});
        surroundings.readFiles(source.name(), read -> {
            RowPack given = Casts.conform(read, schema, change.plans.zone());
            requireNoLateRows(source, given);
            deleting.feed(0, Backfill.signed(given, true));
            RowPack old = images.build();
            RowPack rows =
                    followed ? withKeysOf(old, given, source.shape().key().orElseThrow()) : given;
            requireSameKeys(source, old.size() == rows.size());
            restoring.feed(
                    0,
                    rows.withColumns(
                            schema,
                            schema.names().stream()
                                    .map(name -> (columns.contains(name)
                                                            && read.schema().has(name)
                                                    ? rows
                                                    : old)
                                            .column(name))
                                    .toList()));
            unfilled[0] -= rows.size();
        });
        requireSameKeys(source, followed || unfilled[0] == 0);
    }

    /** For each stored row, the given row with its key. */
    private static RowPack withKeysOf(RowPack stored, RowPack given, List<String> key) {
        Map<ByteBuffer, Integer> places = new HashMap<>();
        RowKeys givenKeys = new RowKeys(given, key);
        IntStream.range(0, given.size()).forEach(row -> places.put(ByteBuffer.wrap(givenKeys.of(row)), row));
        RowKeys storedKeys = new RowKeys(stored, key);
        return given.select(IntStream.range(0, stored.size())
                .map(row -> requireNonNull(places.get(ByteBuffer.wrap(storedKeys.of(row)))))
                .toArray());
    }

    /** An older row's values would be mixed with those of the row that has replaced it. */
    private void requireNoLateRows(PlanNode source, RowPack given) {
        LateChangeDetector order = (LateChangeDetector) stored(source).newOperator();
        if (IntStream.range(0, given.size()).anyMatch(row -> order.isLate(given, row))) {
            throw change.plans.refusal("the file holds older rows than source " + source.name()
                    + " has; stop the source's senders, and take a new snapshot");
        }
    }

    private void requireSameKeys(PlanNode source, boolean same) {
        if (!same) {
            throw change.plans.refusal("the file does not hold each key of source " + source.name()
                    + " once; stop the source's senders, and take a new snapshot");
        }
    }

    private StoredStep stored(PlanNode node) {
        return new StoredStep(node, store, change.plans.zone());
    }

    private static Set<String> sharedStates(Plan plan) {
        return plan.nodes().stream()
                .flatMap(node -> node.blueprint().sharedStates().stream())
                .map(Blueprint.Shared::name)
                .collect(Collectors.toSet());
    }
}
