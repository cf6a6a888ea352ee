package dev.freshet.warehouse.protocol;

import static dev.freshet.records.Messages.quote;

import dev.freshet.records.Heap;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.part.PartBuffer;
import dev.freshet.warehouse.part.PartCodec;
import dev.freshet.warehouse.part.PendingPart;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/**
 * The warehouse's end of the protocol. It keeps staged parts until their commit, and then gives them to the database
 * one at a time. It stores nothing that must last: a loader can always stage a part again.
 */
public final class WarehouseTarget implements LoadTarget, AutoCloseable {
    /** For the encoded parts of all groups together. The rest spills. */
    private static final int MEMORY_BYTES = Heap.fit(8 << 20);

    private final Warehouse warehouse;
    private final String pipeline;
    private final Map<String, PartCodec> tables;
    private final Map<String, StagedParts> groups = new LinkedHashMap<>();

    public WarehouseTarget(Warehouse warehouse, DatabaseSettings settings, Path scratch) {
        this.warehouse = warehouse;
        this.pipeline = settings.pipeline();
        Semaphore freeBytes = new Semaphore(MEMORY_BYTES);
        for (TableSpec table : settings.tables()) {

            groups.computeIfAbsent(
                    table.group(), group -> new StagedParts(group, () -> new PartBuffer(scratch, freeBytes)));
        }
        this.tables = PartCodec.byTable(settings.tables());
    }

    public static void requireSamePipeline(String served, String asked) {
        if (!asked.equals(served)) {
            throw WarehouseException.differentPipelines(
                    "the services run pipeline " + quote(served) + ", not " + quote(asked));
        }
    }

    @Override
    public Claim claim(ClaimRequest request) {
        // Checked first, so that a stranger's claim does not fence off the rightful writer.
        requireSameTables(request);
        StagedParts staged = group(request.group());
        Claim claim = warehouse.claim(request.group(), request.logId(), request.logEnd());
        staged.restartAt(claim.fence());
        return claim;
    }

    @Override
    public void stage(PartId id, PendingPart part) {
        var unusedOnceChecked = codec(id.table(), id.group());
        group(id.group()).put(id, buffer -> part);
    }

    /** Stages a part that has come from another process, and takes over the array. */
    public void stage(PartId id, byte[] encoded) {
        PartCodec codec = codec(id.table(), id.group());
        codec.verify(encoded);
        group(id.group()).put(id, buffer -> buffer.keep(encoded, codec));
    }

    @Override
    public Optional<CommitResult> commit(Commit commit, Map<String, Integer> parts) {
        StagedParts staged = group(commit.group());
        return staged.find(commit, parts).map(stored -> {
            Iterable<Part> decoded =
                    () -> stored.stream().map(PendingPart::decoded).iterator();
            CommitResult result = warehouse.commit(commit, decoded);
            staged.dropThrough(commit.fence(), commit.from());
            return result;
        });
    }

    /** Drops the staged parts, and leaves the warehouse open. */
    @Override
    public void close() {
        groups.values().forEach(staged -> staged.restartAt(Long.MIN_VALUE));
    }

    private void requireSameTables(ClaimRequest request) {
        requireSamePipeline(pipeline, request.pipeline());
        request.tables().forEach((table, fingerprint) -> {
            if (codec(table, request.group()).fingerprint() != fingerprint) {
                throw WarehouseException.differentPipelines(
                        "table " + quote(table) + " has other columns or another key");
            }
        });
        tables.forEach((name, codec) -> {
            if (!isShared(name)
                    && codec.table().group().equals(request.group())
                    && !request.tables().containsKey(name)) {
                throw WarehouseException.differentPipelines(
                        "only the services have table " + quote(name) + " in group " + quote(request.group()));
            }
        });
    }

    private PartCodec codec(String table, String group) {
        PartCodec codec = tables.get(table);
        if (codec == null || !(isShared(table) || codec.table().group().equals(group))) {
            throw WarehouseException.differentPipelines(
                    "the services have no table " + quote(table) + " in group " + quote(group));
        }
        return codec;
    }

    private StagedParts group(String name) {
        StagedParts staged = groups.get(name);
        if (staged == null) {
            throw WarehouseException.differentPipelines("the services have no group " + quote(name));
        }
        return staged;
    }

    private static boolean isShared(String table) {
        return table.equals(RejectsTable.TABLE.name());
    }
}
