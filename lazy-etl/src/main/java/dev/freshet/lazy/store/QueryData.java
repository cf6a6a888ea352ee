package dev.freshet.lazy.store;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The data of one query. What did not fit in the cache is read from the files as the query runs, and never stored. */
public final class QueryData implements AutoCloseable {
    /** How many records a query needs of a file, and how many of them the cache held already. */
    public record Touched(String uri, int records, int hits) {}

    private static final int TYPICAL_ROW_BYTES = 16;

    private final StoreDatabase database;
    private final MetadataCatalog catalog;
    private final List<NeededRecords> needs;
    private final int evicted;
    private final Map<FormatTables, VirtualTable> virtualTables = new LinkedHashMap<>();

    QueryData(
            StoreDatabase database,
            MetadataCatalog catalog,
            RecordCache cache,
            List<NeededRecords> needs,
            boolean cached,
            int evicted)
            throws SQLException {
        this.database = database;
        this.catalog = catalog;
        this.needs = needs;
        this.evicted = evicted;
        for (FormatTables tables : catalog.tables()) {
            List<NeededRecords> streamed = needs.stream()
                    .filter(need -> !cached && need.tables().equals(tables) && need.missing().length > 0)
                    .sorted(Comparator.comparing(need -> need.file().uri()))
                    .toList();
            if (!streamed.isEmpty()) {
                long bytes = streamed.stream()
                        .mapToLong(need -> cache.bytesOf(need, need.missingLength()))
                        .sum();
                List<VirtualTable.Part> parts = streamed.stream()
                        .<VirtualTable.Part>map(need -> need::extract)
                        .toList();
                redirect(tables, "FROM " + tables.cache() + " UNION ALL ", parts, bytes / TYPICAL_ROW_BYTES);
            }
        }
    }

    static QueryData ofEverything(StoreDatabase database, MetadataCatalog catalog, RecordCache cache)
            throws SQLException {
        QueryData all = new QueryData(database, catalog, cache, List.of(), false, 0);
        for (FormatTables tables : catalog.tables()) {
            // Samples and rows take a few bytes each, so the files' length is near enough for an estimate.
            String length = "SELECT coalesce(sum(record_length), 0)::BIGINT FROM " + tables.records.name;
            all.redirect(
                    tables,
                    "",
                    List.of(),
                    database.list(length, row -> row.getLong(1)).get(0));
        }
        return all;
    }

    public List<Touched> touched() {
        return needs.stream()
                .map(need -> new Touched(need.file().uri(), need.records(), need.records() - need.missing().length))
                .sorted(Comparator.comparing(Touched::uri))
                .toList();
    }

    public boolean isStreamed() {
        return !virtualTables.isEmpty();
    }

    /** How many files were evicted from the cache to make room for this query. */
    public int evicted() {
        return evicted;
    }

    /** Throws what went wrong with a file while the query ran, if anything did. */
    public void rethrow() throws IOException, SQLException {
        try {
            for (VirtualTable virtualTable : virtualTables.values()) {
                virtualTable.rethrow();
            }
        } catch (NeededRecords.StaleFileException e) {
            catalog.invalidate(e.fileId);
            throw new IOException(e.getMessage() + "; run the query again", e);
        }
    }

    @Override
    public void close() throws SQLException, IOException {
        for (Map.Entry<FormatTables, VirtualTable> virtualTable : virtualTables.entrySet()) {
            virtualTable.getValue().close();
            virtualTable.getKey().readDataFrom("FROM " + virtualTable.getKey().cache(), database);
        }
    }

    private void redirect(FormatTables tables, String before, List<VirtualTable.Part> parts, long expectedRows)
            throws SQLException {
        VirtualTable virtualTable = database.virtualTable(tables.rows, parts, expectedRows);
        virtualTables.put(tables, virtualTable);
        tables.readDataFrom(before + virtualTable.select(), database);
    }
}
