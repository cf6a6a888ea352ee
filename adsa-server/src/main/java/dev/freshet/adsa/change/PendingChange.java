package dev.freshet.adsa.change;

import dev.freshet.adsa.log.LogLimits;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Instruction;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.warehouse.Remodeling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;

/**
 * A change of plan on its way. All that the new plan needs is made ready in the folder {@code next}; one log entry then
 * makes it the plan, and what remains only moves things into place, as often as it takes.
 *
 * <pre>
 * next/state, next/plan, next/pipeline   as in the data folder, at the position before that entry
 * next/change   version (1 byte), id, whether the warehouse takes part, log id, position, count, (table, group)...,
 *               three counted lists: retired groups, tables with a shadow, restarted steps; a checksum
 * </pre>
 */
public final class PendingChange {
    private static final int VERSION = 1;

    private final Path folder;
    private final Path next;
    private final Path file;

    public PendingChange(Path dataFolder) {
        this.folder = dataFolder;
        this.next = dataFolder.resolve("next");
        this.file = next.resolve("change");
    }

    /** Whether one is under way, or was when its process ended. */
    public boolean exists() {
        return Files.exists(next);
    }

    /** Whether one is prepared, and may be in the log. */
    public boolean isReady() {
        return Files.exists(file);
    }

    /** Completes the change if its entry is in the log, and else drops it. No plan may be running. */
    public void finish(StagingLog log, Supplier<Remodeling> warehouse) {
        try {
            if (Files.exists(file)) {
                ByteReader in = DurableFiles.readChecked(file, VERSION, "the record of a change of plan");
                String id = in.readString();
                boolean inWarehouse = in.readBoolean();
                Remodeling.Settlement settlement = Remodeling.Settlement.read(in);
                if (isLogged(log, id, settlement.position() + 1)) {
                    complete(inWarehouse, settlement, warehouse);
                }
            }
            drop();
        } catch (DamagedBytesException e) {
            throw new FreshetException(Fault.INTEGRITY, file + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** The same for a caller that has not opened the log. */
    public void finish(Supplier<Remodeling> warehouse) {
        try (StagingLog log = StagingLog.open(folder.resolve("log"), LogLimits.DEFAULT, InstantSource.system())) {
            finish(log, warehouse);
        }
    }

    /** Makes the folder, empty. */
    Path begin() {
        try {
            drop();
            DurableFiles.createFolder(next.resolve("scratch"));
            return next;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void ready(String id, boolean inWarehouse, Remodeling.Settlement settlement) {
        ByteWriter out = new ByteWriter().writeByte(VERSION).writeString(id).writeBoolean(inWarehouse);
        settlement.write(out);
        try {
            DurableFiles.writeChecked(file, out);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** The record goes first, so that what is left of the rest is never taken for a change. */
    void drop() {
        try {
            if (Files.deleteIfExists(file)) {
                DurableFiles.syncFolder(next);
            }
            DurableFiles.deleteTree(next);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void complete(boolean inWarehouse, Remodeling.Settlement settlement, Supplier<Remodeling> warehouse)
            throws IOException {
        for (String part : List.of("state", "plan", "pipeline")) {
            if (Files.exists(next.resolve(part))) {
                DurableFiles.deleteTree(folder.resolve(part));
                Files.move(next.resolve(part), folder.resolve(part), StandardCopyOption.ATOMIC_MOVE);
            }
        }
        DurableFiles.syncFolder(folder);
        if (inWarehouse) {
            try (Remodeling remodeling = warehouse.get()) {
                remodeling.settle(settlement);
            }
        }
    }

    private static boolean isLogged(StagingLog log, String id, long position) {
        return log.lastPosition() == position
                && log.entryAt(position).instruction().orElse(null) instanceof Instruction.NewPlan entry
                && entry.id().equals(id);
    }

    private FreshetException failure(IOException e) {
        return new FreshetException(
                Fault.ENVIRONMENT, next + ": cannot keep a change of plan: " + Messages.reason(e), e);
    }
}
