package dev.freshet.lazy;

import dev.freshet.lazy.format.Format;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How to query a repository.
 *
 * @param dataFolder where metadata and the cache are kept; several repositories may share it
 * @param formats a file belongs to the first that knows it
 * @param views queries by name, each of which may use those before it
 * @param cacheBytes the most that the cache holds, counted uncompressed
 * @param memoryBytes the most that DuckDB holds before it spills to the data folder
 * @param eager whether to load everything before any query, into a store of its own and with no limit
 */
public record LazySettings(
        Path root,
        Path dataFolder,
        List<Format> formats,
        Map<String, String> views,
        long cacheBytes,
        long memoryBytes,
        boolean eager) {
    public LazySettings loading(boolean eagerly) {
        return new LazySettings(root, dataFolder, formats, views, cacheBytes, memoryBytes, eagerly);
    }
}
