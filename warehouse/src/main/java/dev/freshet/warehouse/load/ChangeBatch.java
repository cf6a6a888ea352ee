package dev.freshet.warehouse.load;

import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows and rejects of a stretch of the log. */
final class ChangeBatch {
    private final Map<String, List<Rows>> packs = new HashMap<>();
    private final List<Reject> rejects = new ArrayList<>();
    private long rows;
    private long heldBytes;
    private @Nullable End end;

    /**
     * Where a stretch ends with a source transaction.
     *
     * @param oldestStagedMicros when the first transaction that ended in the stretch was staged
     */
    record End(long position, long stagedMicros, long oldestStagedMicros) {
        /** The end of the stretch that reaches from the start of an earlier one to here. */
        End after(@Nullable End earlier) {
            return earlier == null ? this : new End(position, stagedMicros, earlier.oldestStagedMicros);
        }
    }

    /** A pack, and the origins of its rows in their order. */
    record Rows(RowPack pack, Origins origins) {}

    void add(String table, Rows added, long bytes) {
        packs.computeIfAbsent(table, name -> new ArrayList<>()).add(added);
        rows += added.pack().size();
        heldBytes += bytes;
    }

    void add(Reject reject, long bytes) {
        rejects.add(reject);
        heldBytes += bytes;
    }

    void endAt(End newEnd) {
        end = newEnd.after(end);
    }

    /** Takes in the stretch that follows this one. */
    void extend(ChangeBatch next) {
        next.packs.forEach((table, more) ->
                packs.computeIfAbsent(table, name -> new ArrayList<>()).addAll(more));
        rejects.addAll(next.rejects);
        rows += next.rows;
        heldBytes += next.heldBytes;
        end = next.end == null ? null : next.end.after(end);
    }

    List<Rows> packs(String table) {
        return packs.getOrDefault(table, List.of());
    }

    List<Reject> rejects() {
        return rejects;
    }

    long rows() {
        return rows;
    }

    /** Rows and rejects together. */
    long size() {
        return rows + rejects.size();
    }

    long heldBytes() {
        return heldBytes;
    }

    /** Null if the stretch stops inside a source transaction. */
    @Nullable
    End end() {
        return end;
    }
}
