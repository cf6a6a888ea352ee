package dev.freshet.engine.change.adoption;

import dev.freshet.engine.change.backfill.RowSpool;
import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.state.State;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Adopting;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes the rows of tables that say {@code existing: adopt} as a pipeline's starting state.
 *
 * <p>It {@linkplain RowTracer follows them back} to the steps that must remember them, and then {@linkplain StateSeeder runs
 * the plan forward} from there. That fills the tables which are built on them. It is also the proof: a table whose rows
 * can change must come out exactly as it is, or a later change would not take back what it holds.
 */
public final class Adoption {
    /** The warehouse's tables, which nothing writes meanwhile. */
    public interface Tables {
        boolean holdsRows(TableSpec table);

        void read(TableSpec table, Consumer<RowPack> sink);
    }

    private final Plan plan;
    private final ZoneId zone;
    private final Tables warehouse;
    private final StateStore store;
    private final Scratch scratch;
    private final Supplier<State> scratchStates;
    private final Map<Plan.Table, Adopting.Rows> adopted = new LinkedHashMap<>();

    /** Both stores are empty, and {@code aside} is thrown away afterwards. */
    public Adoption(Plan plan, Tables warehouse, StateStore store, StateStore aside, Scratch scratch) {
        this.plan = plan;
        this.zone = plan.pipeline().zone();
        this.warehouse = warehouse;
        this.store = store;
        this.scratch = scratch;
        AtomicInteger opened = new AtomicInteger();
        this.scratchStates = () -> aside.open("scratch " + opened.incrementAndGet());
    }

    /** Whether a first start must look at the rows that the warehouse has. */
    public static boolean concerns(Plan plan) {
        return plan.tableSpecs().stream()
                .anyMatch(table -> table.existing() == TableSpec.Existing.ADOPT
                        || (table.existing() == TableSpec.Existing.APPEND
                                && !table.key().isEmpty()));
    }

    /** Returns the names of the tables that had rows to adopt, or throws a usage error that says why they cannot be. */
    public List<String> run(long micros) {
        for (Plan.Table table : plan.tables()) {
            if (table.spec().existing() == TableSpec.Existing.ADOPT && warehouse.holdsRows(table.spec())) {
                adopted.put(table, new StoredRows(table.spec()));
            }
        }
        RowTracer traces = new RowTracer(plan, adopted, scratchStates);
        StateSeeder seeding = new StateSeeder(plan, traces, store, micros, scratch, scratchStates);
        Set<PlanNode> takenOver = seeding.takeOver();
        plan.nodes()
                .forEach(node -> traces.adopter(node)
                        .flatMap(Adopting::numbered)
                        .ifPresent(column -> requireNumbersKnown(node, column, takenOver, traces)));
        seeding.runForward(takenOver);
        for (Plan.Table table : plan.tables()) {
            Adopting.Rows stored = adopted.get(table);
            if (stored == null) {
                seeding.rows(table.from()).ifPresent(rows -> fill(table, rows));
            } else if (table.spec().writes() == TableSpec.Writes.CHANGES) {
                new AdoptionCheck(plan, table, scratchStates.get()).require(stored, seeding.rows(table.from()));
            }
        }
        return adopted.keySet().stream().map(table -> table.spec().name()).toList();
    }

    static FreshetException refusal(Plan plan, String table, String why) {
        return new FreshetException(
                Fault.USAGE, plan.pipeline().file() + ": table " + table + " cannot be adopted: " + why);
    }

    /**
     * Keeps a table's first rows. One with {@code existing: append} that holds rows got them elsewhere, and is left
     * alone.
     */
    private void fill(Plan.Table table, AdoptedRows rows) {
        TableSpec spec = table.spec();
        if (spec.existing() != TableSpec.Existing.APPEND
                || table.from().shape().changing()
                || !warehouse.holdsRows(spec)) {
            rows.require(plan, spec.schema().names(), "table " + spec.name());
            InitialTableRows.keep(store, spec, rows.rows().map(pack -> Casts.conform(pack, spec.schema(), zone)));
        }
    }

    private void requireNumbersKnown(PlanNode node, String column, Set<PlanNode> takenOver, RowTracer traces) {
        if (takenOver.stream()
                .filter(other ->
                        traces.adopter(other).flatMap(Adopting::numbered).isPresent())
                .anyMatch(other -> other == node
                        || !Collections.disjoint(
                                other.blueprint().sharedStates(),
                                node.blueprint().sharedStates()))) {
            return;
        }
        Map<PlanNode, Set<String>> numbered = madeFrom(node, column);
        for (Plan.Table table : plan.tables()) {
            TableSpec spec = table.spec();
            Set<String> columns = numbered.getOrDefault(table.from(), Set.of());
            String clash = "step " + node.name() + " would hand out its " + column + " again from 1";
            if (adopted.containsKey(table)
                    && !Collections.disjoint(columns, spec.schema().names())) {
                throw refusal(
                        plan,
                        spec.name(),
                        clash + "; adopt a table that has all of that step's rows, with "
                                + String.join(
                                        ", ", traces.adopter(node).orElseThrow().needs()));
            } else if (spec.existing() == TableSpec.Existing.APPEND
                    && !Collections.disjoint(columns, spec.key())
                    && warehouse.holdsRows(spec)) {
                throw new FreshetException(
                        Fault.USAGE,
                        plan.pipeline().file() + ": the rows in table " + spec.name() + " would be overwritten, as "
                                + clash + "; give it `existing: adopt`");
            }
        }
    }

    /** The columns of later nodes that are made from one of this node's. */
    private Map<PlanNode, Set<String>> madeFrom(PlanNode first, String column) {
        Map<PlanNode, Set<String>> columns = new HashMap<>(Map.of(first, Set.of(column)));
        for (PlanNode node : plan.nodes()) {
            if (node != first && !node.isSource()) {
                columns.put(node, AdoptedRows.madeFrom(node, input -> columns.getOrDefault(input, Set.of())));
            }
        }
        return columns;
    }

    /** A table is read once, and only if something needs its rows. */
    private final class StoredRows implements Adopting.Rows {
        private final TableSpec table;
        private @Nullable RowSpool spool;

        StoredRows(TableSpec table) {
            this.table = table;
        }

        @Override
        public void forEach(Consumer<RowPack> sink) {
            if (spool == null) {
                RowSpool read = new RowSpool(table.schema(), scratch);
                warehouse.read(table, rows -> read.add(conform(rows)));
                spool = read;
            }
            spool.forEach(sink);
        }

        private RowPack conform(RowPack rows) {
            try {
                return Casts.conform(rows, table.schema(), zone);
            } catch (FreshetException misfit) {
                throw refusal(
                        plan, table.name(), misfit.getMessage() + "; widen the pipeline's column, or mend the row");
            }
        }
    }
}
