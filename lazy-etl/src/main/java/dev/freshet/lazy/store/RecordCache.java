package dev.freshet.lazy.store;

import dev.freshet.lazy.format.Packs;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Extracted data, within a limit of bytes. Records come in one by one, and go a file at a time, the least recently used
 * first. A record counts for its share of its file's data, uncompressed.
 */
final class RecordCache {
    /** What is held of one file. {@code used} counts queries. */
    record Entry(long fileId, long bytes, long used) {}

    private static final Schema ENTRIES = Schema.parse("file_id: bigint", "bytes: bigint", "used: bigint");
    private static final Schema HELD = Schema.parse("file_id: bigint", "record_offset: bigint");

    private final StoreDatabase database;
    private final FileRegistry registry;
    private final long limitBytes;
    private final Map<Long, Entry> entries = new HashMap<>();

    RecordCache(StoreDatabase database, FileRegistry registry, long limitBytes) throws SQLException {
        this.database = database;
        this.registry = registry;
        this.limitBytes = limitBytes;
        database.createIfMissing("store.entries", ENTRIES);
        database.createIfMissing("store.held", HELD);
        database.list("FROM store.entries", row -> new Entry(row.getLong(1), row.getLong(2), row.getLong(3)))
                .forEach(entry -> entries.put(entry.fileId(), entry));
    }

    Collection<Entry> entries() {
        return entries.values();
    }

    long bytes() {
        return entries.values().stream().mapToLong(Entry::bytes).sum();
    }

    /**
     * Whether the needed records fit in the cache. If they do not, none is admitted, so that one large scan does not
     * empty it.
     */
    boolean fits(List<NeededRecords> needs) {
        return needs.stream().mapToLong(need -> bytesOf(need, need.length())).sum() <= limitBytes;
    }

    /** The files that must go, if any, before the missing records can come in. Those that are needed go last. */
    List<Long> victims(List<NeededRecords> needs) {
        long excess = bytes() - limitBytes;
        Map<Long, NeededRecords> needed = new HashMap<>();
        for (NeededRecords need : needs) {
            needed.put(need.file().id(), need);
            excess += bytesOf(need, need.missingLength());
        }
        List<Long> victims = new ArrayList<>();
        if (excess > 0) {
            List<Entry> oldestFirst = new ArrayList<>(entries.values());
            oldestFirst.sort(Comparator.comparing((Entry entry) -> needed.containsKey(entry.fileId()))
                    .thenComparingLong(Entry::used));
            for (int i = 0; i < oldestFirst.size() && excess > 0; i++) {
                Entry entry = oldestFirst.get(i);
                NeededRecords need = needed.get(entry.fileId());
                victims.add(entry.fileId());
                excess -= entry.bytes();
                if (need != null) {
                    excess += bytesOf(need, need.length()) - bytesOf(need, need.missingLength());
                }
            }
        }
        return victims;
    }

    void evict(List<Long> fileIds) throws SQLException {
        List<Long> held = fileIds.stream().filter(entries::containsKey).toList();
        for (Map.Entry<String, List<Long>> format : held.stream()
                .collect(Collectors.groupingBy(id -> registry.get(id).format()))
                .entrySet()) {
            database.deleteFiles(FormatTables.cacheOf(format.getKey()), format.getValue());
        }
        database.deleteFiles("store.held", held);
        database.deleteFiles("store.entries", held);
        held.forEach(entries::remove);
    }

    /** Loads the missing records, and marks all the files as just used. */
    void admit(List<NeededRecords> needs) throws SQLException, IOException {
        List<NeededRecords> lacking =
                needs.stream().filter(need -> need.missing().length > 0).toList();
        if (lacking.isEmpty() && areLatest(needs)) {
            return;
        }
        database.inTransaction(() -> {
            for (Map.Entry<FormatTables, List<NeededRecords>> format : lacking.stream()
                    .collect(Collectors.groupingBy(NeededRecords::tables))
                    .entrySet()) {
                List<VirtualTable.Part> parts = format.getValue().stream()
                        .<VirtualTable.Part>map(need -> need::extract)
                        .toList();
                database.insert(format.getKey().cache(), format.getKey().rows, parts);
            }
            database.insert(
                    "store.held",
                    HELD,
                    lacking.stream()
                            .<VirtualTable.Part>map(need -> () -> heldOf(need))
                            .toList());
            note(needs);
        });
    }

    /** Whether these files are already the most recently used, in which case a repeated query writes nothing. */
    private boolean areLatest(List<NeededRecords> needs) {
        long latest = latestUse();
        return needs.stream()
                .map(need -> entries.get(need.file().id()))
                .allMatch(entry -> entry != null && entry.used() == latest);
    }

    private void note(List<NeededRecords> needs) throws SQLException, IOException {
        long now = latestUse() + 1;
        database.deleteFiles(
                "store.entries",
                needs.stream()
                        .map(need -> need.file().id())
                        .filter(entries::containsKey)
                        .toList());
        PackBuilder rows = new PackBuilder(ENTRIES, needs.size());
        for (NeededRecords need : needs) {
            long id = need.file().id();
            Entry old = entries.get(id);
            Entry entry = new Entry(id, (old == null ? 0 : old.bytes()) + bytesOf(need, need.missingLength()), now);
            entries.put(id, entry);
            rows.add(id, entry.bytes(), now);
        }
        database.insert("store.entries", rows.build());
    }

    private long latestUse() {
        return entries.values().stream().mapToLong(Entry::used).max().orElse(0);
    }

    long bytesOf(NeededRecords need, long lengthInFile) {
        return (long) Math.ceil(registry.get(need.file().id()).dataBytes()
                * ((double) lengthInFile / need.file().size()));
    }

    private static Packs heldOf(NeededRecords need) {
        int count = need.missing().length;
        return Packs.of(RowPack.of(
                HELD,
                List.of(
                        Column.constant(Type.BIGINT, need.file().id(), count),
                        Column.ofLongs(Type.BIGINT, need.missing(), null)),
                count));
    }
}
