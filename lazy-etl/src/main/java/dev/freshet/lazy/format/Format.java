package dev.freshet.lazy.format;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A kind of file. A file is a run of records, each known by its offset; a record has metadata and yields rows of data.
 * Any thread may call any method. One that finds a file unsound throws {@link DamagedFileException}.
 */
public interface Format {
    /** A column of the data that never leaves the range given by two columns of its record. */
    record Axis(String column, String least, String greatest) {}

    /** The SQL schema in which its tables show. */
    String name();

    /** Whatever else decides how files are read. When it changes, what is stored is read anew. */
    default String settings() {
        return "";
    }

    /** Files that the format itself reads. They are not data, though they may lie in the repository. */
    default List<Path> ownFiles() {
        return List.of();
    }

    /** The columns of a record's metadata. The first two are {@code record_offset} and {@code record_length}. */
    Schema recordColumns();

    /** Columns of records that a file shows too, where all its records agree. */
    default List<String> sharedColumns() {
        return List.of();
    }

    default Optional<Axis> axis() {
        return Optional.empty();
    }

    /** The columns that hold the data of files with these {@linkplain #ownColumns columns of their own}. */
    Schema dataColumns(List<Schema> ofFiles);

    /**
     * A row for each record: those of the {@link #recordColumns} that are not text, and then, if any are, their label.
     * Reads as little as it can. Empty for a file of another format.
     */
    Optional<RowPack> outline(Path file, Labels labels) throws IOException;

    /**
     * Whether each file has columns of its own. If so, they are asked for once, before the first query that names the
     * data.
     */
    default boolean hasOwnColumns() {
        return false;
    }

    /** The columns of one file. They must depend on that file alone. */
    default Schema ownColumns(Path file) throws IOException {
        return dataColumns(List.of());
    }

    /** Looks for damage that only the data shows, and returns how many bytes the data takes, uncompressed. */
    long check(Path file, Schema data) throws IOException;

    /** The rows of the records at these ascending offsets: {@code record_offset}, then the data's columns. */
    Packs extract(Path file, Schema data, long[] offsets) throws IOException;
}
