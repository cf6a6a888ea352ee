package dev.freshet.warehouse;

import java.util.Map;

/**
 * What a commit did. A repeated commit gives the answer of the first.
 *
 * @param refusedByPosition how many rows the database refused and {@code on_refusal: reject} turned into rejects, by
 *     the log position that made them. That tells whose rows they were
 */
public record CommitResult(Map<Long, Long> refusedByPosition) {
    public static final CommitResult NOTHING_REFUSED = new CommitResult(Map.of());

    public CommitResult {
        refusedByPosition = Map.copyOf(refusedByPosition);
    }

    public long refusedRows() {
        return refusedByPosition.values().stream().mapToLong(Long::longValue).sum();
    }
}
