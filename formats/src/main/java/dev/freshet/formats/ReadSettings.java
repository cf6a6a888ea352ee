package dev.freshet.formats;

import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Limits;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/**
 * What to read a file as.
 *
 * @param zone where a time with no offset is placed
 * @param storedColumns the columns whose values the caller wants. The others are checked, and come back as NULLs
 * @param chunkRows the most rows in a chunk
 * @param chunkBytes a chunk ends with the row that brings its text to this size
 */
public record ReadSettings(
        SourceSpec source, FileFormat format, ZoneId zone, Set<String> storedColumns, int chunkRows, int chunkBytes) {
    private static final int DEFAULT_CHUNK_ROWS = 8_192;
    private static final int DEFAULT_CHUNK_BYTES = 1 << 20;

    public ReadSettings {
        if (chunkRows < 1 || chunkBytes < 1) {
            throw new IllegalArgumentException("a chunk must have room for a row");
        }
        storedColumns = Set.copyOf(storedColumns);
        chunkRows = Math.min(chunkRows, Limits.maxPackRows(source.schema().size()));
    }

    public static ReadSettings of(SourceSpec source, FileFormat format, ZoneId zone) {
        Set<String> all = Set.copyOf(source.schema().names());
        return new ReadSettings(source, format, zone, all, DEFAULT_CHUNK_ROWS, DEFAULT_CHUNK_BYTES);
    }

    /** Stores these columns and the key, and no others. */
    public ReadSettings storingOnly(Collection<String> columns) {
        Set<String> stored = new HashSet<>(columns);
        stored.addAll(source.key());
        return new ReadSettings(source, format, zone, stored, chunkRows, chunkBytes);
    }

    public ReadSettings inChunksOf(int rows, int bytes) {
        return new ReadSettings(source, format, zone, storedColumns, rows, bytes);
    }
}
