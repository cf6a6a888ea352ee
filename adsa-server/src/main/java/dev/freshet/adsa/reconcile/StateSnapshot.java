package dev.freshet.adsa.reconcile;

import static java.util.Objects.requireNonNull;

import dev.freshet.adsa.change.ShadowTables;
import dev.freshet.adsa.change.TableSnapshot;
import dev.freshet.adsa.state.CheckpointStore;
import dev.freshet.adsa.state.DiskStateStore;
import dev.freshet.engine.change.backfill.Backfill;
import dev.freshet.engine.change.backfill.RowSpool;
import dev.freshet.engine.change.reconcile.ComparableDimension;
import dev.freshet.engine.change.reconcile.ComparableTables;
import dev.freshet.engine.change.reconcile.RowComparison;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.flow.driver.StoredStep;
import dev.freshet.engine.operators.source.LateChangeDetector;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.state.State;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Adopting;
import dev.freshet.engine.step.Recalling;
import dev.freshet.records.Resources;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.Remodeling;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Copies of the state and of some tables, all as of one log position. They can be worked on while loading goes on. */
final class StateSnapshot implements AutoCloseable {
    /** Hears of one key in which a table differs from what it should hold. */
    interface Differences {
        void add(TableSpec table, RowComparison comparison, RowComparison.Difference difference);
    }

    /** Hears of one member whose open version differs from the row of the dimension's input. */
    interface StaleMembers {
        void add(ComparableDimension dimension, RowComparison comparison, RowComparison.Difference difference);
    }

    private static final int SPOOL_BUFFER_BYTES = 256 << 10;

    private final Resources resources;
    private final ComparableTables comparable;
    private final Plan plan;
    private final Path folder;
    private final DiskStateStore state;
    private final DiskStateStore aside;
    private final Scratch scratch;
    private final Map<String, TableSnapshot> copies = new HashMap<>();
    private @Nullable Backfill backfill;
    private long position;
    private int scratchStates;

    /** Senders must be held back meanwhile. {@code folder} is empty. */
    StateSnapshot(
            ComparableTables comparable, CheckpointStore checkpoints, long position, Path folder, Resources resources) {
        this.resources = resources;
        this.comparable = comparable;
        this.plan = comparable.rebuild().before();
        this.position = position;
        this.folder = folder;
        this.state = resources.add(checkpoints.copy(position, folder.resolve("state")));
        this.aside = resources.add(new DiskStateStore(folder.resolve("aside")));
        this.scratch = resources.add(new Scratch(folder, SPOOL_BUFFER_BYTES));
    }

    /** So must they for this. */
    void copyTables(Remodeling warehouse) {
        for (TableSpec table : comparable.tables()) {
            copies.put(
                    table.name(),
                    resources.add(TableSnapshot.begin(
                            lenient(table), warehouse, scratch, plan.pipeline().zone())));
        }
        for (TableSpec table : comparable.rebuild().tablesRead()) {
            copies.put(
                    table.name(),
                    resources.add(TableSnapshot.begin(
                            table, warehouse, scratch, plan.pipeline().zone())));
        }
    }

    State scratchState() {
        return aside.open("scratch " + ++scratchStates);
    }

    RowSpool spool(Schema schema) {
        return new RowSpool(schema, scratch);
    }

    /** The rows that a keyed source is taken to have. */
    Adopting.Rows rowsOf(PlanNode source) {
        return sink ->
                ((Recalling) new StoredStep(source, state, plan.pipeline().zone()).newOperator()).recall(sink);
    }

    LateChangeDetector lateChangesOf(PlanNode source) {
        return (LateChangeDetector)
                new StoredStep(source, state, plan.pipeline().zone()).newOperator();
    }

    /** Runs changes through the pipeline, on the copy of its state. */
    void apply(Changes changes) {
        Deque<LogEntry> entry = new ArrayDeque<>(
                List.of(new LogEntry(position + 1, Times.truncatedMicros(Instant.now()), true, List.of(changes))));
        try (Dataflow flow = new Dataflow(
                plan, plan.pipeline().engine(), state, position++, entry::poll, group -> new ShadowTables())) {
            flow.wake();
            while (flow.runTurn()) {
                flow.requireRunning();
            }
        }
    }

    /** Compares each table with the rows that the state gives for it. That uses the state up. */
    void compareTables(Differences differences) {
        Map<String, RowSpool> expected = new HashMap<>();
        comparable.tables().forEach(table -> expected.put(table.name(), spool(table.schema())));
        Backfill run = new Backfill(
                comparable.rebuild(),
                state,
                position,
                Times.truncatedMicros(Instant.now()),
                new Surroundings(expected),
                scratch);
        run.run();
        backfill = run;
        for (TableSpec table : comparable.tables()) {
            RowComparison comparison = new RowComparison(
                    lenient(table).schema(), table.key(), table.schema().names());
            comparison.run(
                    requireNonNull(expected.get(table.name()))::forEach,
                    requireNonNull(copies.get(table.name()))::forEach,
                    this::scratchState,
                    difference -> differences.add(table, comparison, difference));
        }
    }

    /** Compares each dimension's open versions with its input. It follows {@link #compareTables}, which finds that. */
    void compareDimensions(StaleMembers stale) {
        for (ComparableDimension dimension : comparable.dimensions()) {
            RowComparison comparison = new RowComparison(
                    dimension.schema(), dimension.key(), dimension.schema().names());
            comparison.run(
                    dimension.expected(requireNonNull(backfill)),
                    dimension.found(state),
                    this::scratchState,
                    difference -> stale.add(dimension, comparison, difference));
        }
    }

    @Override
    public void close() {
        resources.close();
    }

    /** Somebody may have written longer text than the pipeline would. */
    private static TableSpec lenient(TableSpec table) {
        return table.withSchema(new Schema(table.schema().fields().stream()
                .map(field -> new Field(field.name(), field.type().isText() ? Type.TEXT : field.type(), true))
                .toList()));
    }

    private final class Surroundings implements Backfill.Surroundings {
        private final Map<String, RowSpool> expected;

        Surroundings(Map<String, RowSpool> expected) {
            this.expected = expected;
        }

        @Override
        public void readTable(TableSpec table, Consumer<RowPack> sink) {
            requireNonNull(copies.get(table.name())).forEach(sink);
        }

        @Override
        public void readFiles(String source, Consumer<RowPack> sink) {
            throw new IllegalStateException("a comparison names no files");
        }

        @Override
        public void write(TableSpec table, RowPack rows) {
            requireNonNull(expected.get(table.name())).add(rows);
        }

        @Override
        public StateStore copyOfState() {
            return resources.add(state.copy(folder.resolve("copy")));
        }
    }
}
