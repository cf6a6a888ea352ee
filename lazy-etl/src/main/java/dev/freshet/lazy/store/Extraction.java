package dev.freshet.lazy.store;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The data of one query. What did not fit in the cache is read from the files as the query runs, and never stored. */
public final class Extraction implements AutoCloseable {
    /** How many records a query needs of a file, and how many of them the cache held already. */
    public record Touched(String uri, int records, int hits) {}

    private static final int TYPICAL_ROW_BYTES = 16;

    private final Database database;
    private final Catalog catalog;
    private final List<Need> needs;
    private final int evicted;
    private final Map<Tables, Feed> feeds = new LinkedHashMap<>();

    Extraction(Database database, Catalog catalog, Cache cache, List<Need> needs, boolean cached, int evicted)
            throws SQLException {
        this.database = database;
        this.catalog = catalog;
        this.needs = needs;
        this.evicted = evicted;
        for (Tables tables : catalog.tables()) {
            List<Need> streamed = needs.stream()
                    .filter(need -> !cached && need.tables().equals(tables) && need.missing().length > 0)
                    .sorted(Comparator.comparing(need -> need.file().uri()))
                    .toList();
            if (!streamed.isEmpty()) {
                long bytes = streamed.stream()
                        .mapToLong(need -> cache.bytesOf(need, need.missingLength()))
                        .sum();
                List<Feed.Part> parts =
                        streamed.stream().<Feed.Part>map(need -> need::extract).toList();
                redirect(tables, "FROM " + tables.cache() + " UNION ALL ", parts, bytes / TYPICAL_ROW_BYTES);
            }
        }
    }

    static Extraction ofEverything(Database database, Catalog catalog, Cache cache) throws SQLException {
        Extraction all = new Extraction(database, catalog, cache, List.of(), false, 0);
        for (Tables tables : catalog.tables()) {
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
        return !feeds.isEmpty();
    }

    /** Files that made room for it. */
    public int evicted() {
        return evicted;
    }

    /** Throws what went wrong with a file while the query ran, if anything did. */
    public void rethrow() throws IOException, SQLException {
        try {
            for (Feed feed : feeds.values()) {
                feed.rethrow();
            }
        } catch (Need.StaleFileException e) {
            catalog.distrust(e.fileId);
            throw new IOException(e.getMessage() + "; run the query again", e);
        }
    }

    @Override
    public void close() throws SQLException, IOException {
        for (Map.Entry<Tables, Feed> feed : feeds.entrySet()) {
            feed.getValue().close();
            feed.getKey().readDataFrom("FROM " + feed.getKey().cache(), database);
        }
    }

    private void redirect(Tables tables, String before, List<Feed.Part> parts, long expectedRows) throws SQLException {
        Feed feed = database.feed(tables.rows, parts, expectedRows);
        feeds.put(tables, feed);
        tables.readDataFrom(before + feed.select(), database);
    }
}
