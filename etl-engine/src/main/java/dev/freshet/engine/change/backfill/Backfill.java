package dev.freshet.engine.change.backfill;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.change.safety.BackfillPlanner;
import dev.freshet.engine.change.safety.BackfillSource;
import dev.freshet.engine.change.safety.EditRefusals;
import dev.freshet.engine.change.safety.PlanChange;
import dev.freshet.engine.change.safety.StepChange;
import dev.freshet.engine.change.safety.TableChange;
import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.flow.driver.StepRun;
import dev.freshet.engine.flow.driver.StoredStep;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.Adopting;
import dev.freshet.engine.step.Moment;
import dev.freshet.engine.step.Recalling;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Instruction;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Carries a {@link PlanChange} out on a copy of the state, and gives the tables that are filled their rows. */
public final class Backfill {
    /** What lies outside the engine. All of it stands at the same log position as the state. */
    public interface Surroundings {
        /** The rows of one of {@link PlanChange#tablesRead}, under its columns. */
        void readTable(TableSpec table, Consumer<RowPack> sink);

        /** The rows in the files that were given for a source, or else in the table that it follows. */
        void readFiles(String source, Consumer<RowPack> sink);

        /** Changes of a table that starts empty. */
        void write(TableSpec table, RowPack rows);

        /** A copy of the state as it is now, which is thrown away afterwards. */
        StateStore copyOfState();
    }

    /** Bounds the groups that an aggregate has in memory. */
    private static final int ROWS_BETWEEN_ENDS = 200_000;

    private final PlanChange change;
    private final StateStore store;
    private final Surroundings surroundings;
    private final Scratch scratch;
    private final ZoneId zone;
    private final Moment midway;
    private final Moment end;
    private final Map<PlanNode, RowSpool> spools = new HashMap<>();
    private @Nullable StateStore copy;

    /** {@code store} holds the old plan's state as of the position. */
    public Backfill(
            PlanChange change,
            StateStore store,
            long position,
            long micros,
            Surroundings surroundings,
            Scratch scratch) {
        this.change = change;
        this.store = store;
        this.surroundings = surroundings;
        this.scratch = scratch;
        this.zone = change.plans.zone();
        this.midway = moment(position, micros, false);
        this.end = moment(position, micros, true);
    }

    public static Moment moment(long position, long micros, boolean ends) {
        return new Moment(
                new LogEntry(position, micros, ends, List.of(), Optional.of(new Instruction.NewPlan("", List.of()))));
    }

    /** Feeds a run, and lets it store what it has gathered every so many rows. */
    public static Consumer<RowPack> endingPeriodically(StepRun run, Moment midway, Consumer<RowPack> feed) {
        long[] fed = {0};
        return rows -> {
            feed.accept(rows);
            if ((fed[0] += rows.size()) > ROWS_BETWEEN_ENDS) {
                fed[0] = 0;
                run.endPosition(midway);
            }
        };
    }

    /** Leaves the store as the new plan needs it, or throws a usage error if the rows turn out not to allow that. */
    public void run() {
        new StateMigration(change, store, end, surroundings).run();
        for (StepChange step : change.steps.values()) {
            PlanNode node = step.node();
            Optional<BackfillSource> rowSource = change.rowSource(node);
            if (BackfillPlanner.needsOnlySides(step)
                    && !(rowSource.orElse(null) instanceof BackfillSource.Run run
                            && run.manner() == BackfillSource.Manner.ANEW)) {
                StepRun run = stored(node, store).showingRejects(midway, rows -> {}, reject -> {});
                node.sideInputs().forEach(edge -> spool(edge.from()).forEach(rows -> run.feed(edge.port(), rows)));
            }
            if (rowSource.isPresent()) {
                RowSpool spool = new RowSpool(node.shape().schema(), scratch);
                produce(step, rowSource.get(), spool::add);
                spools.put(node, spool);
            }
        }
        for (TableChange table : change.tables()) {
            if (table.filled()) {
                spool(table.table().from())
                        .forEach(rows -> surroundings.write(
                                table.spec(), Casts.conform(rows, table.spec().schema(), zone)));
            }
        }
    }

    /** After {@link #run}, the changes that give a node's current rows, if the plan change has a source for them. */
    public Adopting.Rows rowsOf(PlanNode node) {
        return spool(node)::forEach;
    }

    private void produce(StepChange step, BackfillSource rowSource, Consumer<RowPack> sink) {
        PlanNode node = step.node();
        if (rowSource instanceof BackfillSource.FromTable table) {
            read(table, node, sink);
        } else if (rowSource instanceof BackfillSource.FromFiles) {
            surroundings.readFiles(
                    node.name(),
                    rows -> sink.accept(Casts.conform(rows, node.shape().schema(), zone)));
        } else if (rowSource instanceof BackfillSource.FromState) {
            recall(node, sink);
        } else if (rowSource instanceof BackfillSource.Run run
                && run.manner() == BackfillSource.Manner.ANEW
                && change.plans.emptyOperator(node) instanceof Recalling) {
            // Read its final rows from its state, since they are fewer than the changes that it puts out.
            run(step, run, rows -> {});
            recall(node, sink);
        } else if (rowSource instanceof BackfillSource.Run run) {
            run(step, run, sink);
        }
    }

    private void recall(PlanNode node, Consumer<RowPack> sink) {
        Recalling operator = (Recalling) stored(node, store).newOperator();
        if (operator.alsoPassesInput()) {
            spool(node.input(0)).forEach(sink);
        }
        operator.recall(sink);
    }

    private void run(StepChange step, BackfillSource.Run rowSource, Consumer<RowPack> sink) {
        PlanNode node = step.node();
        BackfillSource.Manner manner = rowSource.manner();
        StepRun run = switch (manner) {
            case ANEW -> stored(node, store).keepingRejects(midway, sink);
            case AGAIN -> stored(node, store).showingRejects(midway, sink, reject -> refuseIfNew(step, reject));
            case BACKWARDS ->
                stored(node, copy()).showingRejects(midway, rows -> sink.accept(signed(rows, false)), reject -> {});
            case ASIDE -> stored(node, aside(node)).showingRejects(midway, sink, reject -> {});
        };
        // Rows that passed a check under earlier rules are still there, whatever the new rules say.
        boolean passesAll = manner == BackfillSource.Manner.AGAIN
                && node.blueprint().isGate()
                && node.shape().changing()
                && step.rules() != StepChange.Rules.TO_PROVE;
        boolean readsSides = manner == BackfillSource.Manner.ANEW || manner == BackfillSource.Manner.ASIDE;
        for (PlanNode.Edge edge : readsSides ? node.inputs() : node.mainInputs()) {
            UnaryOperator<RowPack> filter =
                    manner == BackfillSource.Manner.AGAIN && rowSource.passed().isEmpty() && edge.port() == 0
                            ? stored(node, store)
                                    .withoutRejected(
                                            0, rowSource.columns(), aside(node).open("rejected"))
                            : rows -> manner == BackfillSource.Manner.BACKWARDS ? signed(rows, true) : rows;
            Consumer<RowPack> feed = endingPeriodically(run, midway, rows -> {
                if (passesAll) {
                    sink.accept(filter.apply(rows));
                } else {
                    run.feed(edge.port(), filter.apply(rows));
                }
            });
            rowSource
                    .passed()
                    .ifPresentOrElse(
                            table -> read(table, edge.from(), feed),
                            () -> spool(edge.from()).forEach(feed));
        }
        run.endPosition(end);
    }

    private void refuseIfNew(StepChange step, Reject reject) {
        if (step.rules() == StepChange.Rules.TO_PROVE) {
            throw new EditRefusals(change.plans)
                    .unless(
                            change.plans.tablesBehind(step.node()),
                            "step " + reject.step() + " would reject rows that are loaded, such as "
                                    + Messages.quote(reject.row()) + " (" + reject.reason() + ")");
        }
    }

    private void read(BackfillSource.FromTable rowSource, PlanNode node, Consumer<RowPack> sink) {
        Schema found = new Schema(rowSource.columns().entrySet().stream()
                .map(column ->
                        rowSource.table().schema().field(column.getValue()).named(column.getKey()))
                .toList());
        surroundings.readTable(
                rowSource.table(),
                rows -> sink.accept(Casts.conform(
                        rows.withColumns(
                                found,
                                rowSource.columns().values().stream()
                                        .map(rows::column)
                                        .toList()),
                        node.shape().schema(),
                        zone)));
    }

    static RowPack signed(RowPack rows, boolean retractions) {
        boolean[] marks = new boolean[rows.size()];
        Arrays.fill(marks, retractions);
        return rows.withRetractions(marks);
    }

    private RowSpool spool(PlanNode node) {
        return requireNonNull(spools.get(node));
    }

    private StoredStep stored(PlanNode node, StateStore states) {
        return new StoredStep(node, states, zone);
    }

    private StateStore aside(PlanNode node) {
        return name -> copy().open("aside " + node.name() + " " + name);
    }

    private StateStore copy() {
        if (copy == null) {
            copy = surroundings.copyOfState();
        }
        return copy;
    }
}
