package dev.freshet.adsa.reconcile;

import dev.freshet.adsa.change.PlanChangePreparer;
import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.change.WorkFolders;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.adsa.state.CheckpointStore;
import dev.freshet.adsa.state.DiskStateStore;
import dev.freshet.engine.change.reconcile.ComparableTables;
import dev.freshet.engine.change.safety.HistoryGaps;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.Resources;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Remodeling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Compares sources and tables through the pipeline. On a {@link StateSnapshot}, it gives the plan whatever changes its sources
 * have had unseen, and then compares the rows that the plan has for each table with those that are there.
 *
 * <p>A repair works the same out once more while senders are held back, so that it never undoes a newer change. Unseen
 * changes then enter the log. A damaged row needs no entry, as the state is right: it goes straight to its loader.
 */
public final class Reconciler {
    /**
     * What is asked for.
     *
     * @param excepted the tables that need not be compared
     */
    public record Order(
            Plan plan,
            List<SourceOriginal> originals,
            List<String> excepted,
            Supplier<Remodeling> warehouse,
            boolean repair,
            int mostListed) {
        /** A column that the state lacks is no obstacle where the original supplies it. */
        public ComparableTables comparable(HistoryGaps gaps) {
            return ComparableTables.of(
                    plan,
                    gaps.afterReading(
                            originals.stream().map(SourceOriginal::source).toList()),
                    excepted);
        }
    }

    /** Long enough for a change that was on its way to have arrived. */
    private static final Duration SETTLING = Duration.ofSeconds(2);

    private static final int MEND_PACK_ROWS = 4_096;
    private static final int MEND_PACK_BYTES = 2 << 20;

    private final Order order;
    private final HistoryGaps gaps;
    private final ComparableTables comparable;
    private final Path folder;
    private final StagingLog log;
    private final CheckpointStore checkpoints;
    private final PlanChangePreparer.Standstill standstill;
    private final BiConsumer<TableSpec, RowPack> loaders;
    private final List<ReconcileFindings.Finding> listed = new ArrayList<>();
    private long differences;
    private long staleMembers;
    private boolean anyRepeated;

    /** {@code loaders} take rows that are to be committed with the next position. */
    public Reconciler(
            Order order,
            Path dataFolder,
            StagingLog log,
            CheckpointStore checkpoints,
            PlanChangePreparer.Standstill standstill,
            BiConsumer<TableSpec, RowPack> loaders) {
        this.order = order;
        this.gaps = new PlanRecord(dataFolder).gaps();
        this.comparable = order.comparable(gaps);
        this.folder = dataFolder.resolve("reconciliation");
        this.log = log;
        this.checkpoints = checkpoints;
        this.standstill = standstill;
        this.loaders = loaders;
    }

    /** It may leave senders held back. */
    public ReconcileFindings run() throws InterruptedException {
        try (Resources resources = new Resources()) {
            DiskStateStore suspects = resources.add(
                    new DiskStateStore(WorkFolders.emptied(folder, resources).resolve("suspects")));
            Remodeling warehouse = resources.add(order.warehouse().get());
            List<SourceDrift> drifts = order.originals().stream()
                    .map(original -> new SourceDrift(original, order.plan(), suspects.open(original.source())))
                    .toList();
            lookAhead(drifts.stream().filter(drift -> drift.original.isLive()).toList());
            compare(drifts, warehouse);
            List<String> leftOut = new ArrayList<>(comparable.notes());
            drifts.forEach(drift -> leftOut.addAll(drift.leftOut(gaps)));
            List<String> notes =
                    drifts.stream().flatMap(drift -> drift.notes().stream()).toList();
            boolean repairs = order.repair() && differences > staleMembers;
            if (repairs && anyRepeated) {
                // This deletes all rows of a repeated key, and the next puts the right one back.
                repair(List.of(), warehouse);
            }
            if (repairs) {
                repair(drifts, warehouse);
            }
            return new ReconcileFindings(
                    comparable.tables().stream().map(TableSpec::name).toList(),
                    differences,
                    staleMembers,
                    listed,
                    leftOut,
                    notes,
                    repairs);
        }
    }

    private void lookAhead(List<SourceDrift> live) throws InterruptedException {
        if (live.isEmpty()) {
            return;
        }
        boolean differs = false;
        try (StateSnapshot snapshot = takeSnapshot()) {
            log.pause(false);
            for (SourceDrift drift : live) {
                differs |= drift.lookAhead(snapshot);
            }
        }
        Thread.sleep(differs ? SETTLING.toMillis() : 0);
    }

    private void compare(List<SourceDrift> drifts, Remodeling warehouse) throws InterruptedException {
        try (StateSnapshot snapshot = takeSnapshot()) {
            snapshot.copyTables(warehouse);
            log.pause(false);
            for (SourceDrift drift : drifts) {
                SourceSpec source = drift.source;
                boolean showsInNoTable = comparable.missesChangesOf(source.name());
                drift.changes(
                        snapshot,
                        difference -> {
                            if (showsInNoTable) {
                                note(() -> ReconcileFindings.Finding.of(
                                        "source " + source.name(),
                                        source.schema(),
                                        source.key(),
                                        drift.comparison,
                                        difference));
                            }
                        },
                        snapshot::apply);
            }
            snapshot.compareTables((table, comparison, difference) -> {
                anyRepeated |= difference.repeated();
                note(() -> ReconcileFindings.Finding.of(
                        table.name(), table.schema(), table.key(), comparison, difference));
            });
            snapshot.compareDimensions((dimension, comparison, difference) -> {
                staleMembers++;
                note(() -> ReconcileFindings.Finding.of(
                        "dimension " + dimension.node().name(),
                        dimension.schema(),
                        dimension.key(),
                        comparison,
                        difference));
            });
        }
    }

    private void note(Supplier<ReconcileFindings.Finding> finding) {
        if (++differences <= order.mostListed()) {
            listed.add(finding.get());
        }
    }

    /** Tables come first, since the changes take them to be right. */
    private void repair(List<SourceDrift> drifts, Remodeling warehouse) throws InterruptedException {
        try (StateSnapshot snapshot = takeSnapshot()) {
            comparable.tables().forEach(warehouse::restoreKeys);
            snapshot.copyTables(warehouse);
            Map<TableSpec, PackBuilder> mends = new LinkedHashMap<>();
            snapshot.compareTables((table, comparison, difference) -> {
                PackBuilder rows = mends.computeIfAbsent(table, unknown -> new PackBuilder(table.schema()));
                put(difference.found(), true, rows);
                put(difference.repeated() ? null : difference.expected(), false, rows);
                if (rows.size() >= MEND_PACK_ROWS || rows.sizeInBytes() >= MEND_PACK_BYTES) {
                    loaders.accept(table, rows.build());
                }
            });
            mends.values().removeIf(rows -> rows.size() == 0);
            mends.forEach((table, rows) -> loaders.accept(table, rows.build()));
            // An empty block is the position that they are committed with.
            log.appendOwn(List.of());
            for (SourceDrift drift : drifts) {
                drift.changes(snapshot, difference -> {}, changes -> log.appendOwn(List.of(changes)));
            }
        }
    }

    private static void put(byte @Nullable [] row, boolean retraction, PackBuilder rows) {
        if (row != null) {
            RowCodec.read(new ByteReader(row), rows, 0, rows.schema().size());
            rows.endRow(retraction, RowPack.NO_CAUSE);
        }
    }

    private StateSnapshot takeSnapshot() throws InterruptedException {
        long position = standstill.reach();
        return Resources.open(resources -> new StateSnapshot(
                comparable,
                checkpoints,
                position,
                WorkFolders.emptied(folder.resolve("snapshot"), resources),
                resources));
    }
}
