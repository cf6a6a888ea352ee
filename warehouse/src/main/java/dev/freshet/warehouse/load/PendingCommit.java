package dev.freshet.warehouse.load;

import static java.util.Objects.requireNonNull;

import dev.freshet.records.block.Origins;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.part.NetChangeFold;
import dev.freshet.warehouse.part.NetChanges;
import dev.freshet.warehouse.part.PartBuffer;
import dev.freshet.warehouse.part.PartCodec;
import dev.freshet.warehouse.part.PartCutter;
import dev.freshet.warehouse.part.PendingPart;
import dev.freshet.warehouse.protocol.LoadTarget;
import dev.freshet.warehouse.protocol.PartId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One commit on its way. It keeps its parts until the warehouse has committed them, so that it can stage them again.
 * One thread at a time uses it: first the one that prepares it, then the one that commits it.
 */
final class PendingCommit implements AutoCloseable {
    private final LoadSettings settings;
    private final LoadTarget target;
    private final long fence;
    private final long from;
    private final Map<String, PartCodec> codecs;
    private final PartBuffer buffer;
    private final List<PartId> ids = new ArrayList<>();
    private final List<PendingPart> parts = new ArrayList<>();
    private final Map<String, Integer> partCounts = new LinkedHashMap<>();
    private ChangeBatch.@Nullable End end;
    private int stagedParts;
    private long rows;
    private long rejects;
    private long writtenRows;
    private long partBytes;

    PendingCommit(
            LoadSettings settings,
            LoadTarget target,
            Map<String, PartCodec> codecs,
            long fence,
            long from,
            PartBuffer buffer) {
        this.settings = settings;
        this.target = target;
        this.fence = fence;
        this.from = from;
        this.codecs = codecs;
        this.buffer = buffer;
    }

    long from() {
        return from;
    }

    long to() {
        return requireNonNull(end).position();
    }

    long stagedMicros() {
        return requireNonNull(end).stagedMicros();
    }

    long oldestStagedMicros() {
        return requireNonNull(end).oldestStagedMicros();
    }

    /** Those that it changes. */
    Set<String> tables() {
        return partCounts.keySet();
    }

    boolean endsWithTransaction() {
        return end != null;
    }

    /** Rows and rejects, before folding. */
    long size() {
        return rows + rejects;
    }

    long partBytes() {
        return partBytes;
    }

    /** Counts a batch in, and returns the parts that it folds to. The caller is to {@link #add} each. */
    List<NetChanges> extend(ChangeBatch batch) {
        ChangeBatch.End batchEnd = batch.end();
        end = batchEnd == null ? end : batchEnd.after(end);
        rows += batch.rows();
        rejects += batch.rejects().size();
        List<NetChanges> folded = new ArrayList<>();
        for (TableSpec table : settings.tables()) {
            List<ChangeBatch.Rows> packs = batch.packs(table.name());
            if (!packs.isEmpty()) {
                folded.addAll(PartCutter.cut(fold(table, packs)));
            }
        }
        if (!batch.rejects().isEmpty()) {
            RowPack asRows = RejectsTable.part(settings.pipeline(), settings.logId(), batch.rejects())
                    .upserts();
            folded.addAll(PartCutter.cut(NetChangeFold.of(RejectsTable.TABLE, List.of(asRows))));
        }
        return folded;
    }

    /** Keeps a part, and stages it ahead of the commit if it can. If this throws, the commit is as it was. */
    void add(Part part) {
        add(buffer.keep(part, codec(part.table())));
        writtenRows += part.table().equals(RejectsTable.TABLE.name()) ? 0 : part.size();
    }

    /** The same, but keeps the part as bytes. */
    void addEncoded(Part part) {
        add(part.table(), codec(part.table()).encode(part));
    }

    /** The same for a part that is encoded already. */
    void add(String table, byte[] encoded) {
        add(buffer.keep(encoded, codec(table)));
    }

    /** In the order of writing. Once nothing more is added, any thread may read them. */
    List<PendingPart> parts() {
        return parts;
    }

    /** One try: stages what the target lacks, then commits. */
    LoadedCommit commit(LongSupplier nanoClock) {
        ChangeBatch.End last = requireNonNull(end);
        Commit commit = new Commit(
                settings.group().name(), settings.logId(), from, last.position(), fence, last.stagedMicros());
        for (int round = 0; round < 2; round++) {
            for (; stagedParts < parts.size(); stagedParts++) {
                target.stage(ids.get(stagedParts), parts.get(stagedParts));
            }
            long startNanos = nanoClock.getAsLong();
            Optional<CommitResult> result = target.commit(commit, partCounts);
            if (result.isPresent()) {
                return new LoadedCommit(
                        last.position(),
                        last.stagedMicros(),
                        last.oldestStagedMicros(),
                        rows,
                        writtenRows,
                        rejects,
                        result.get(),
                        nanoClock.getAsLong() - startNanos);
            }
            stagedParts = 0;
        }
        throw new WarehouseException(
                WarehouseException.Kind.OUTAGE,
                "the table services lose parts as soon as they are staged; see whether they keep restarting");
    }

    @Override
    public void close() {
        buffer.close();
    }

    private void add(PendingPart part) {
        int number = partCounts.merge(part.table(), 1, Integer::sum) - 1;
        PartId id = new PartId(part.table(), settings.group().name(), fence, from, number);
        ids.add(id);
        parts.add(part);
        partBytes += part.sizeInBytes();
        if (stagedParts == parts.size() - 1 && stageAhead(id, part)) {
            stagedParts++;
        }
    }

    private PartCodec codec(String table) {
        return requireNonNull(codecs.get(table), table);
    }

    private static NetChanges fold(TableSpec table, List<ChangeBatch.Rows> packs) {
        Origins.Builder origins = new Origins.Builder();
        List<RowPack> numbered = new ArrayList<>(packs.size());
        packs.forEach(rows -> numbered.add(origins.addAll(rows.pack(), rows.origins())));
        return NetChangeFold.of(table, numbered).from(origins.build());
    }

    /** Staging ahead only saves time. A failure that lasts is met again, and dealt with, by {@link #commit}. */
    private boolean stageAhead(PartId id, PendingPart part) {
        try {
            target.stage(id, part);
            return true;
        } catch (WarehouseException e) {
            return false;
        }
    }
}
