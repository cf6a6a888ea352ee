package dev.freshet.engine.change.adoption;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.change.backfill.Backfill;
import dev.freshet.engine.change.backfill.RowKeys;
import dev.freshet.engine.change.backfill.RowSpool;
import dev.freshet.engine.flow.driver.StepRun;
import dev.freshet.engine.flow.driver.StoredStep;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.state.State;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Adopting;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.Recalling;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.BadValueException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs the operators of an adoption on their lasting state. */
final class SeedRunner {
    private final Plan plan;
    private final StateStore store;
    private final Scratch scratch;
    private final Supplier<State> scratchStates;
    private final Moment midway;
    private final Moment end;

    SeedRunner(Plan plan, StateStore store, long micros, Scratch scratch, Supplier<State> scratchStates) {
        this.plan = plan;
        this.store = store;
        this.scratch = scratch;
        this.scratchStates = scratchStates;
        this.midway = Backfill.moment(0, micros, false);
        this.end = Backfill.moment(0, micros, true);
    }

    void adopt(PlanNode node, RowTrace trace) {
        try {
            ((Adopting) stored(node).newOperator()).adopt(trace.rows(), scratchStates.get());
        } catch (BadValueException e) {
            throw Adoption.refusal(plan, trace.table(), String.valueOf(e.getMessage()));
        }
    }

    Adopting.Rows recalled(PlanNode node) {
        return sink -> ((Recalling) stored(node).newOperator()).recall(sink);
    }

    /** Makes these a keyed source's current rows. */
    Adopting.Rows images(PlanNode source, Adopting.Rows rows) {
        feed(stored(source).showingRejects(midway, changes -> {}, reject -> {}), Map.of(0, rows));
        return recalled(source);
    }

    /** Feeds a step its inputs' rows, and returns what it puts out. What it rejects stands rejected. */
    Adopting.Rows run(PlanNode node, Map<Integer, Adopting.Rows> byPort, List<RowTrace> traces, String table) {
        RowSpool results = new RowSpool(node.shape().schema(), scratch);
        Map<Integer, Adopting.Rows> inputs = new LinkedHashMap<>(byPort);
        Blueprint blueprint = node.blueprint();
        boolean keyed = node.shape().changing() && node.shape().key().isPresent();
        if (blueprint.isGate() && keyed && !traces.isEmpty()) {
            gate(node, requireNonNull(inputs.get(0)), traces, results);
        } else if (blueprint.keeping() == Keeping.ANSWERS && !node.sideInputs().isEmpty() && keyed) {
            inputs.computeIfPresent(0, (port, rows) -> rows.map(SeedRunner::asUpdates));
            feed(stored(node).keepingRejects(midway, rows -> results.add(withoutUpdated(rows))), inputs);
        } else if (blueprint.memory().isEmpty() && traces.stream().anyMatch(RowTrace::whole)) {
            feed(stored(node).showingRejects(midway, results::add, reject -> refuse(table, reject)), inputs);
        } else if (stored(node).newOperator() instanceof Recalling recalling) {
            // Read its final rows from its state, since they are fewer than the changes that it puts out.
            feed(stored(node).keepingRejects(midway, rows -> {}), inputs);
            if (recalling.alsoPassesInput()) {
                inputs.values().forEach(rows -> rows.forEach(results::add));
            }
            recalled(node).forEach(results::add);
        } else {
            feed(stored(node).keepingRejects(midway, results::add), inputs);
        }
        return results::forEach;
    }

    /**
     * A row that a table holds passed the checks that applied when it was loaded, so its retraction must get through.
     */
    private void gate(PlanNode node, Adopting.Rows input, List<RowTrace> traces, RowSpool results) {
        List<String> key = node.shape().key().orElseThrow();
        State held = scratchStates.get();
        traces.stream()
                .filter(trace -> trace.held().containsAll(key))
                .forEach(trace -> trace.rows().forEach(rows -> {
                    RowKeys keys = new RowKeys(rows, key);
                    IntStream.range(0, rows.size()).forEach(row -> held.put(keys.of(row), new byte[1]));
                }));
        boolean[] failsToday = {false};
        StepRun trial = stored(node).showingRejects(midway, rows -> {}, reject -> failsToday[0] = true);
        Adopting.Rows others = input.map(rows -> {
            RowKeys keys = new RowKeys(rows, key);
            IntPredicate isHeld = row -> held.get(keys.of(row)) != null;
            RowPack passed =
                    rows.select(IntStream.range(0, rows.size()).filter(isHeld).toArray());
            trial.feed(0, passed);
            results.add(passed);
            return rows.select(
                    IntStream.range(0, rows.size()).filter(isHeld.negate()).toArray());
        });
        feed(stored(node).keepingRejects(midway, results::add), Map.of(0, others));
        if (failsToday[0]) {
            stored(node).noteEditedRules();
        }
    }

    /** An update that changes nothing keeps the answer that its row was adopted with, and asks if there is none. */
    private static RowPack asUpdates(RowPack rows) {
        PackBuilder updates = new PackBuilder(rows.schema());
        for (int row = 0; row < rows.size(); row++) {
            updates.putValues(0, rows, row);
            updates.endRow(true, rows.isRetraction(row) ? RowPack.NO_CAUSE : row);
            if (!rows.isRetraction(row)) {
                updates.putValues(0, rows, row);
                updates.endRow(false, row);
            }
        }
        return updates.build();
    }

    /** Drops the retractions that {@link #asUpdates} has added. */
    private static RowPack withoutUpdated(RowPack rows) {
        return rows.select(IntStream.range(0, rows.size())
                .filter(row -> !rows.isRetraction(row) || rows.cause(row) == RowPack.NO_CAUSE)
                .toArray());
    }

    private void feed(StepRun run, Map<Integer, Adopting.Rows> byPort) {
        byPort.forEach(
                (port, rows) -> rows.forEach(Backfill.endingPeriodically(run, midway, pack -> run.feed(port, pack))));
        run.endPosition(end);
    }

    private void refuse(String table, Reject reject) {
        throw Adoption.refusal(
                plan,
                table,
                "step " + reject.step() + " fails on its row " + Messages.quote(reject.row()) + " (" + reject.reason()
                        + "); mend the row or the step");
    }

    private StoredStep stored(PlanNode node) {
        return new StoredStep(node, store, plan.pipeline().zone());
    }
}
