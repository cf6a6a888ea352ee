package dev.freshet.adsa.change;

import static java.util.Objects.requireNonNull;

import dev.freshet.adsa.log.EntryReader;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.adsa.state.CheckpointStore;
import dev.freshet.adsa.state.DiskStateStore;
import dev.freshet.engine.change.backfill.Backfill;
import dev.freshet.engine.change.safety.PlanChange;
import dev.freshet.engine.change.safety.TableChange;
import dev.freshet.engine.flow.Dataflow;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.state.StateStore;
import dev.freshet.records.Resources;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Times;
import dev.freshet.warehouse.Remodeling;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes all that a new plan needs, on a copy of the state and in shadow tables, so that the old plan stays whole until
 * the last moment. It ends with senders held back and a {@link PendingChange} that lacks only its log entry.
 */
public final class PlanChangePreparer implements Backfill.Surroundings {
    /** Holds senders back, and returns the position at which checkpoint, warehouse and log then stand. */
    public interface Standstill {
        long reach() throws InterruptedException;
    }

    private static final int SPOOL_BUFFER_BYTES = 256 << 10;

    /** A pass over the log that is this short leaves little for the last, which senders wait for. */
    private static final Duration NEARLY_THERE = Duration.ofMillis(200);

    private static final int MOST_PASSES = 10;

    private final PlanChangeOrder order;
    private final PlanChange change;
    private final PendingChange pending;
    private final StagingLog log;
    private final CheckpointStore checkpoints;
    private final Standstill standstill;
    private final Resources resources = new Resources();
    private final Map<String, TableSnapshot> copies = new HashMap<>();
    private final ShadowTables shadows = new ShadowTables();
    private final Path next;
    private @Nullable Remodeling warehouse;
    private @Nullable DiskStateStore store;

    public PlanChangePreparer(
            PlanChangeOrder order, Path folder, StagingLog log, CheckpointStore checkpoints, Standstill standstill) {
        this.order = order;
        this.change = order.change();
        this.pending = new PendingChange(folder);
        this.log = log;
        this.checkpoints = checkpoints;
        this.standstill = standstill;
        this.next = pending.begin();
    }

    public void run() throws InterruptedException {
        boolean ready = false;
        try (resources) {
            try {
                prepare();
                ready = true;
            } finally {
                if (!ready && warehouse != null) {
                    shadows.abandon(warehouse);
                }
            }
        } finally {
            if (!ready) {
                pending.drop();
            }
        }
    }

    @Override
    public void readTable(TableSpec table, Consumer<RowPack> sink) {
        requireNonNull(copies.get(table.name())).forEach(sink);
    }

    @Override
    public void readFiles(String source, Consumer<RowPack> sink) {
        order.files().accept(source, sink);
    }

    @Override
    public void write(TableSpec table, RowPack rows) {
        shadows.add(table.name(), rows);
    }

    @Override
    public StateStore copyOfState() {
        return resources.add(requireNonNull(store).copy(next.resolve("copy")));
    }

    private void prepare() throws InterruptedException {
        for (TableChange table : change.tables()) {
            if (table.filled()) {
                shadows.open(
                        table,
                        change.permissions().rebuilt().contains(table.spec().name()),
                        warehouse());
            } else if (table.before().isEmpty()) {
                warehouse().validateNew(table.spec());
            }
        }
        long position = standstill.reach();
        CheckpointStore nextCheckpoints = new CheckpointStore(next.resolve("state"), log.id());
        DiskStateStore state = resources.add(checkpoints.copy(position, next.resolve("working")));
        store = state;
        Scratch scratch = resources.add(new Scratch(next.resolve("scratch"), SPOOL_BUFFER_BYTES));
        for (TableSpec table : change.tablesRead()) {
            copies.put(
                    table.name(),
                    resources.add(TableSnapshot.begin(
                            table,
                            warehouse(),
                            scratch,
                            change.after().pipeline().zone())));
        }
        boolean beside = change.canRunBeside();
        log.pause(!beside);
        new Backfill(change, state, position, Times.truncatedMicros(Instant.now()), this, scratch).run();
        if (beside) {
            position = catchUp(state, position);
        }
        shadows.flush();
        for (TableChange table : change.tables()) {
            if (table.isAltered()) {
                warehouse().alter(table.before().orElseThrow(), table.spec());
            }
        }
        nextCheckpoints.save(position, state);
        new PlanRecord(next).write(change.after(), change.gaps(), order.id());
        pending.ready(order.id(), PlanChangeOrder.touchesWarehouse(change), settlement(position));
    }

    /** Runs the new plan over what the old one has loaded meanwhile, and returns the position at which both stand. */
    private long catchUp(StateStore state, long from) throws InterruptedException {
        long[] end = {from};
        Plan plan = change.after();
        try (EntryReader entries = log.entriesAfter(from);
                Dataflow flow = new Dataflow(
                        plan,
                        plan.pipeline().engine(),
                        state,
                        from,
                        () -> entries.nextPosition() <= end[0] ? entries.poll() : null,
                        group -> shadows)) {
            long lastPassNanos = Long.MAX_VALUE;
            for (int pass = 0; pass < MOST_PASSES && lastPassNanos > NEARLY_THERE.toNanos(); pass++) {
                long startNanos = System.nanoTime();
                end[0] = log.lastPosition();
                runDry(flow);
                lastPassNanos = System.nanoTime() - startNanos;
            }
            end[0] = standstill.reach();
            runDry(flow);
            return end[0];
        }
    }

    private static void runDry(Dataflow flow) throws InterruptedException {
        flow.wake();
        while (flow.runTurn()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
    }

    private Remodeling.Settlement settlement(long position) {
        Map<String, String> groups = new LinkedHashMap<>();
        change.after().tableSpecs().forEach(table -> groups.put(table.name(), table.group()));
        List<String> retired = change.before().tableSpecs().stream()
                .map(TableSpec::group)
                .distinct()
                .filter(group -> !groups.containsValue(group))
                .toList();
        return new Remodeling.Settlement(log.id(), position, groups, retired, shadows.tables(), change.restarted());
    }

    private Remodeling warehouse() {
        if (warehouse == null) {
            warehouse = resources.add(order.warehouse().get());
        }
        return warehouse;
    }
}
