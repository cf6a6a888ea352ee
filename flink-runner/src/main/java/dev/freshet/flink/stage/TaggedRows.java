package dev.freshet.flink.stage;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.List;

/** Rows with their tags. */
record TaggedRows(RowPack rows, RowTags tags) {
    static TaggedRows concat(Schema schema, List<TaggedRows> parts) {
        return new TaggedRows(
                concatRows(schema, parts.stream().map(TaggedRows::rows).toList()),
                RowTags.concat(parts.stream().map(TaggedRows::tags).toList()));
    }

    /** It keeps the signs, but not the causes. */
    static RowPack concatRows(Schema schema, List<RowPack> all) {
        List<RowPack> packs = all.stream().filter(pack -> !pack.isEmpty()).toList();
        if (packs.size() <= 1) {
            return packs.isEmpty() ? RowPack.empty(schema) : packs.get(0);
        }
        boolean[] retractions =
                new boolean[packs.stream().mapToInt(RowPack::size).sum()];
        int at = 0;
        for (RowPack pack : packs) {
            for (int row = 0; pack.mayHaveRetractions() && row < pack.size(); row++) {
                retractions[at + row] = pack.isRetraction(row);
            }
            at += pack.size();
        }
        List<Column> columns = schema.fields().stream()
                .map(field -> Column.concat(packs.stream()
                        .map(pack -> pack.column(field.name()).as(field.type()))
                        .toList()))
                .toList();
        return RowPack.of(schema, columns, retractions.length).withRetractions(retractions);
    }

    int size() {
        return rows.size();
    }

    /** The given rows, which must be distinct. */
    TaggedRows select(int[] chosen) {
        boolean all = chosen.length == size();
        for (int i = 0; all && i < chosen.length; i++) {
            all = chosen[i] == i;
        }
        return all ? this : new TaggedRows(rows.select(chosen), tags.select(chosen));
    }

    /** By shard, and then by rank. Each sender's rows are mostly in order already, which a merge sort gains by. */
    TaggedRows sorted(int shards) {
        int[] ends = new int[shards + 1];
        for (long shard : tags.shards()) {
            ends[(int) shard + 1]++;
        }
        for (int shard = 0; shard < shards; shard++) {
            ends[shard + 1] += ends[shard];
        }
        int[] order = new int[size()];
        for (int row = 0; row < order.length; row++) {
            order[ends[(int) tags.shards()[row]]++] = row;
        }
        int[] spare = new int[order.length];
        for (int shard = 0; shard < shards; shard++) {
            sort(order, spare, shard == 0 ? 0 : ends[shard - 1], ends[shard]);
        }
        return select(order);
    }

    /** Written by hand because the JDK sorts by a comparison only what is boxed. */
    private void sort(int[] order, int[] spare, int from, int to) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        sort(order, spare, from, middle);
        sort(order, spare, middle, to);
        if (precedes(order[middle], order[middle - 1])) {
            System.arraycopy(order, from, spare, from, middle - from);
            for (int left = from, right = middle, at = from; left < middle; at++) {
                order[at] = right < to && precedes(order[right], spare[left]) ? order[right++] : spare[left++];
            }
        }
    }

    private boolean precedes(int first, int second) {
        int ranks = tags.compareRanks(first, second);
        return ranks < 0 || (ranks == 0 && rows.isRetraction(first) && !rows.isRetraction(second));
    }
}
