package dev.freshet.adsa.change;

import dev.freshet.adsa.log.StagingLog;
import dev.freshet.adsa.state.CheckpointStore;
import dev.freshet.adsa.state.DiskStateStore;
import dev.freshet.engine.change.adoption.Adoption;
import dev.freshet.engine.change.adoption.InitialTableRows;
import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.sort.Scratch;
import dev.freshet.engine.state.StateStore;
import dev.freshet.records.Resources;
import dev.freshet.records.block.Instruction;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Times;
import dev.freshet.warehouse.Remodeling;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes an {@link Adoption} the checkpoint at position 0. It counts once the log has its first entry. Until then nothing
 * has been written to a table or promised to a sender, so after a crash it is simply done again.
 */
public final class TableAdopter {
    private static final Logger LOG = LoggerFactory.getLogger(TableAdopter.class);
    private static final int SPOOL_BUFFER_BYTES = 256 << 10;

    private final Plan plan;
    private final Supplier<Remodeling> warehouse;

    public TableAdopter(Plan plan, Supplier<Remodeling> warehouse) {
        this.plan = plan;
        this.warehouse = warehouse;
    }

    /** Whether a start on this data folder would still look for rows to adopt. */
    public boolean isDue(Path dataFolder) {
        return Adoption.concerns(plan) && !CheckpointStore.areIn(dataFolder.resolve("state"));
    }

    /** Works in a folder of its own, and keeps nothing. Returns the tables that would be adopted. */
    public List<String> dryRun(Path workFolder) {
        return dryRun(workFolder, state -> {});
    }

    /** The same, and shows the state that the adoption would give. */
    public List<String> dryRun(Path workFolder, Consumer<StateStore> look) {
        return adopt(workFolder, look::accept);
    }

    /** Whether the log must stay empty until the warehouse has been asked for rows to adopt. */
    public boolean needsEmptyLog(StagingLog log) {
        return log.lastPosition() == 0 && Adoption.concerns(plan);
    }

    /** Call it before an empty log takes its first entry. It does nothing for any other. */
    public void begin(Path dataFolder, StagingLog log, CheckpointStore checkpoints) {
        if (log.lastPosition() > 0) {
            return;
        }
        // An adoption that a crash has cut short may have left one, under another plan.
        checkpoints.removeBefore(1);
        if (!Adoption.concerns(plan)) {
            return;
        }
        List<String> adopted = adopt(dataFolder.resolve("adoption"), store -> checkpoints.save(0, store));
        if (!adopted.isEmpty()) {
            // At this entry each step reports the adopted rows that it has rejected.
            log.append(List.of(new Instruction.NewPlan(
                    "adoption", plan.nodes().stream().map(PlanNode::name).toList())));
            LOG.info("adopted the rows of {}", String.join(", ", adopted));
        }
    }

    /** Puts the rows that an adoption has made ahead of the first position's own. */
    public FlowOutlet outlet(String group, FlowOutlet outlet, StateStore store, long start) {
        return start > 0 || !Adoption.concerns(plan)
                ? outlet
                : new InitialTableRows(
                        outlet,
                        store,
                        plan.tableSpecs().stream()
                                .filter(table -> table.group().equals(group))
                                .toList());
    }

    private List<String> adopt(Path folder, Consumer<DiskStateStore> keeping) {
        try (Resources resources = new Resources()) {
            WorkFolders.emptied(folder, resources);
            DiskStateStore store = resources.add(new DiskStateStore(folder.resolve("state")));
            List<String> adopted = new Adoption(
                            plan,
                            new Stored(resources),
                            store,
                            resources.add(new DiskStateStore(folder.resolve("aside"))),
                            resources.add(new Scratch(folder, SPOOL_BUFFER_BYTES)))
                    .run(Times.truncatedMicros(Instant.now()));
            keeping.accept(store);
            return adopted;
        }
    }

    /** Connects only if there is something to ask. */
    private final class Stored implements Adoption.Tables {
        private final Resources resources;
        private @Nullable Remodeling connected;

        Stored(Resources resources) {
            this.resources = resources;
        }

        @Override
        public boolean holdsRows(TableSpec table) {
            return connected().holdsRows(table);
        }

        @Override
        public void read(TableSpec table, Consumer<RowPack> sink) {
            connected().read(table, sink);
        }

        private Remodeling connected() {
            if (connected == null) {
                connected = resources.add(warehouse.get());
            }
            return connected;
        }
    }
}
