package dev.freshet.warehouse.protocol;

import static dev.freshet.records.Messages.quote;

import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.part.PartBuffer;
import dev.freshet.warehouse.part.PendingPart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** The parts that wait for one group's commits, under the newest fence that has been seen for it. */
final class StagedParts {
    /** A loader has two commits under way. The rest is for repeats that arrive late. */
    private static final int MAX_COMMITS = 4;

    private record Name(String table, int number) {}

    private record Waiting(PartBuffer buffer, Map<Name, PendingPart> parts) {}

    private final String group;
    private final Supplier<PartBuffer> newBuffer;
    /** By the position that their commit starts from. */
    private final TreeMap<Long, Waiting> commits = new TreeMap<>();

    private long fence = Long.MIN_VALUE;

    StagedParts(String group, Supplier<PartBuffer> newBuffer) {
        this.group = group;
        this.newBuffer = newBuffer;
    }

    /** Drops all parts. The database has the last word on fences, even if it was emptied and counts again from one. */
    synchronized void restartAt(long newFence) {
        fence = newFence;
        dropThrough(newFence, Long.MAX_VALUE);
    }

    /** @param part gives the part, after putting it in the commit's buffer if nobody else keeps it */
    synchronized void put(PartId id, Function<PartBuffer, PendingPart> part) {
        admit(id.fence());
        if (commits.size() == MAX_COMMITS && !commits.containsKey(id.from())) {
            dropThrough(fence, commits.firstKey());
        }
        Waiting commit = commits.computeIfAbsent(id.from(), from -> new Waiting(newBuffer.get(), new HashMap<>()));
        commit.parts().put(new Name(id.table(), id.number()), part.apply(commit.buffer()));
    }

    /** The commit's parts in the order of writing, if all are here. */
    synchronized Optional<List<PendingPart>> find(Commit commit, Map<String, Integer> counts) {
        admit(commit.fence());
        Waiting waiting = commits.get(commit.from());
        List<PendingPart> parts = new ArrayList<>();
        for (Map.Entry<String, Integer> table : counts.entrySet()) {
            for (int number = 0; number < table.getValue(); number++) {
                PendingPart part = waiting == null ? null : waiting.parts().get(new Name(table.getKey(), number));
                if (part == null) {
                    return Optional.empty();
                }
                parts.add(part);
            }
        }
        return Optional.of(parts);
    }

    /** Drops the parts of that fence's commits that start at or before the position. */
    synchronized void dropThrough(long ofFence, long from) {
        if (ofFence == fence) {
            Map<Long, Waiting> dropped = commits.headMap(from, true);
            dropped.values().forEach(commit -> commit.buffer().close());
            dropped.clear();
        }
    }

    private void admit(long shownFence) {
        if (shownFence < fence) {
            throw new WarehouseException(
                    WarehouseException.Kind.FATAL,
                    "another staging area has taken over group " + quote(group) + "; run only one for a pipeline");
        } else if (shownFence > fence) {
            restartAt(shownFence);
        }
    }
}
