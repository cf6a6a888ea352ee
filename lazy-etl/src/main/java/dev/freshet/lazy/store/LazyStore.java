package dev.freshet.lazy.store;

import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.plan.LazyTable;
import dev.freshet.lazy.store.FileRegistry.FileState;
import java.io.IOException;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The catalog and the cache as one listing of the files shows them. After a failure, make a new one. */
public final class LazyStore {
    /** How many files there are, and how the last listing differed. */
    public record Changes(int files, int added, int changed, int removed) {}

    /** What the cache holds of a file. */
    public record Cached(String uri, long bytes, long queriesSinceUse) {}

    private final StoreDatabase database;
    private final FileRegistry registry;
    private final RecordCache cache;
    private final MetadataCatalog catalog;

    public LazyStore(StoreDatabase database, List<Format> formats, long cacheBytes) throws SQLException {
        this.database = database;
        this.registry = new FileRegistry(database);
        this.cache = new RecordCache(database, registry, cacheBytes);
        this.catalog = new MetadataCatalog(database, formats, registry, cache);
    }

    public Changes refresh(FileListing listing) throws SQLException, IOException {
        return catalog.refresh(listing);
    }

    /** Finds the columns of files that have their own, in the formats that are wanted. Returns how many files it read. */
    public int findColumns(Predicate<String> isWanted, FileListing listing) throws SQLException, IOException {
        return catalog.findColumns(isWanted, listing);
    }

    public Map<String, LazyTable> tables() {
        return catalog.describe();
    }

    /** A line for each file that is left out. */
    public List<String> problems(FileListing listing) {
        Stream<String> known =
                registry.all().stream().filter(file -> !file.isSound()).map(file -> file.uri() + ": " + file.problem());
        return Stream.concat(known, listing.problems.stream()).sorted().toList();
    }

    /** The files in the cache, the most recently used first. */
    public List<Cached> cached() {
        long latest = cache.entries().stream()
                .mapToLong(RecordCache.Entry::used)
                .max()
                .orElse(0);
        return cache.entries().stream()
                .map(entry -> new Cached(registry.get(entry.fileId()).uri(), entry.bytes(), latest - entry.used()))
                .sorted(Comparator.comparingLong(Cached::queriesSinceUse).thenComparing(Cached::uri))
                .toList();
    }

    public long cachedBytes() {
        return cache.bytes();
    }

    /** The probes of an eager load: for the records of each file that is not loaded yet. */
    public Map<String, String> probesForAll() {
        if (registry.all().stream().filter(FileState::isSound).count()
                == cache.entries().size()) {
            return Map.of();
        }
        return catalog.tables().stream()
                .collect(Collectors.toMap(
                        tables -> tables.format.name(),
                        tables -> everyRecord(tables) + " WHERE file_id NOT IN (SELECT file_id FROM store.entries)"));
    }

    /**
     * Makes the data of the records that the probes find readable, until the result is closed. Empty if a file turned out
     * to be damaged or changed: the probes must then be run again, on a fresh listing.
     */
    public Optional<QueryData> provide(Map<String, String> probes, FileListing listing)
            throws SQLException, IOException {
        List<NeededRecords> needs = needs(probes, listing);
        if (!catalog.check(needs.stream().map(NeededRecords::file).toList())) {
            return Optional.empty();
        }
        boolean fits = cache.fits(needs);
        List<Long> victims = cache.victims(fits ? needs : List.of());
        if (!victims.isEmpty()) {
            database.inTransaction(() -> cache.evict(victims));
            needs = needs(probes, listing);
        }
        try {
            cache.admit(
                    fits
                            ? needs
                            : needs.stream()
                                    .filter(need -> need.missing().length == 0)
                                    .toList());
        } catch (NeededRecords.StaleFileException e) {
            catalog.invalidate(e.fileId);
            return Optional.empty();
        }
        return Optional.of(new QueryData(database, catalog, cache, needs, fits, victims.size()));
    }

    /** Until the result is closed, plans show all data as coming from the files. Such plans cannot be run. */
    public QueryData provideUnprunedPlan() throws SQLException {
        return QueryData.ofEverything(database, catalog, cache);
    }

    private List<NeededRecords> needs(Map<String, String> probes, FileListing listing) throws SQLException {
        List<NeededRecords> needs = new ArrayList<>();
        for (Map.Entry<String, String> probe : probes.entrySet()) {
            FormatTables tables = catalog.tablesOf(probe.getKey());
            try {
                needs.addAll(run(probe.getValue(), tables, listing));
            } catch (SQLException e) {
                // A condition may fail on a record that the query itself would never apply it to.
                needs.addAll(run(everyRecord(tables), tables, listing));
            }
        }
        needs.removeIf(need -> !registry.get(need.file().id()).isSound());
        return needs;
    }

    /**
     * Runs a probe. Files come in the order of their ids, so that DuckDB can skip the blocks of the cache that a query
     * does not want.
     */
    private List<NeededRecords> run(String probe, FormatTables tables, FileListing listing) throws SQLException {
        return database.list(
                """
                SELECT p.file_id, count(*), sum(record_length)::BIGINT,
                       list(p.record_offset) FILTER (h.file_id IS NULL),
                       (sum(record_length) FILTER (h.file_id IS NULL))::BIGINT
                FROM (%s) p LEFT JOIN store.held h ON h.file_id = p.file_id AND h.record_offset = p.record_offset
                GROUP BY 1 ORDER BY 1""".formatted(probe),
                row -> new NeededRecords(
                        tables,
                        Objects.requireNonNull(listing.files.get(row.getLong(1))),
                        row.getInt(2),
                        row.getLong(3),
                        offsets(row),
                        row.getLong(5)));
    }

    private static long[] offsets(ResultSet row) throws SQLException {
        Array list = row.getArray(4);
        return list == null
                ? new long[0]
                : Arrays.stream((Object[]) list.getArray())
                        .mapToLong(Long.class::cast)
                        .sorted()
                        .toArray();
    }

    private static String everyRecord(FormatTables tables) {
        return "SELECT file_id, record_offset, record_length FROM " + tables.records.name;
    }
}
