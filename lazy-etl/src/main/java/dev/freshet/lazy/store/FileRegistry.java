package dev.freshet.lazy.store;

import dev.freshet.lazy.format.DamagedFileException;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is known of each file, in {@code store.files} and in memory. */
final class FileRegistry {
    static final long UNCHECKED = -1;

    /**
     * One file, as it was at a size, a modification time and a status time.
     *
     * @param format empty if it is foreign, or its metadata is damaged
     * @param shape its own columns, encoded; empty if they are not known, or it has none
     * @param dataBytes what its data takes, uncompressed, once it has been checked
     * @param problem why it is left out; empty if it is not
     */
    record FileState(
            long id,
            String uri,
            long size,
            long modifiedNanos,
            long statusNanos,
            String format,
            String shape,
            long dataBytes,
            String problem) {
        static FileState of(FileListing.Entry file, String format) {
            return new FileState(
                    file.id(),
                    file.uri(),
                    file.size(),
                    file.modifiedNanos(),
                    file.statusNanos(),
                    format,
                    "",
                    UNCHECKED,
                    "");
        }

        FileState checked(long bytes) {
            return new FileState(id, uri, size, modifiedNanos, statusNanos, format, shape, bytes, problem);
        }

        FileState withColumns(Schema columns) {
            ByteWriter bytes = new ByteWriter();
            columns.write(bytes);
            String encoded = Base64.getEncoder().encodeToString(bytes.toByteArray());
            return new FileState(
                    id, uri, size, modifiedNanos, statusNanos, format, encoded.intern(), dataBytes, problem);
        }

        Schema columns() {
            return Schema.read(new ByteReader(Base64.getDecoder().decode(shape)));
        }

        /** The file's state as it was before its data was read. */
        FileState unchecked() {
            return new FileState(id, uri, size, modifiedNanos, statusNanos, format, shape, UNCHECKED, "");
        }

        /**
         * Records why the file is left out. Unless it is damaged it will be read again, because trouble such as a
         * missing permission can pass while the file stays the same.
         */
        FileState leftOut(IOException why) {
            return why instanceof DamagedFileException
                    ? withProblem(String.valueOf(why.getMessage()))
                    : withProblem(Messages.reason(why)).toBeReadAgain();
        }

        FileState toBeReadAgain() {
            return new FileState(id, uri, -1, modifiedNanos, statusNanos, format, shape, dataBytes, problem);
        }

        boolean describes(FileListing.Entry file) {
            return file.size() == size && file.modifiedNanos() == modifiedNanos && file.statusNanos() == statusNanos;
        }

        boolean isSound() {
            return problem.isEmpty();
        }

        private void addTo(PackBuilder rows) {
            rows.column(0).putLong(id);
            rows.column(1).appendString(uri);
            rows.column(2).putLong(size);
            rows.column(3).putLong(modifiedNanos);
            rows.column(4).putLong(statusNanos);
            rows.column(5).appendString(format);
            rows.column(6).appendString(shape);
            rows.column(7).putLong(dataBytes);
            rows.column(8).appendString(problem);
            rows.endRow();
        }

        private FileState withProblem(String why) {
            return new FileState(id, uri, size, modifiedNanos, statusNanos, format, shape, dataBytes, why);
        }
    }

    private static final Schema COLUMNS = Schema.parse(
            "file_id: bigint",
            "uri: text",
            "size: bigint",
            "modified_nanos: bigint",
            "status_nanos: bigint",
            "format: text",
            "shape: text",
            "data_bytes: bigint",
            "problem: text");

    private final StoreDatabase database;
    private final Map<Long, FileState> files = new HashMap<>();
    private @Nullable Map<String, List<FileState>> byFormat;

    FileRegistry(StoreDatabase database) throws SQLException {
        this.database = database;
        database.createIfMissing("store.files", COLUMNS);
        List<FileState> kept = database.list(
                "FROM store.files",
                row -> new FileState(
                        row.getLong(1),
                        row.getString(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getLong(5),
                        row.getString(6).intern(),
                        row.getString(7).intern(),
                        row.getLong(8),
                        row.getString(9)));
        kept.forEach(file -> files.put(file.id(), file));
    }

    Collection<FileState> all() {
        return files.values();
    }

    List<FileState> of(String format) {
        if (byFormat == null) {
            byFormat = files.values().stream().collect(Collectors.groupingBy(FileState::format));
        }
        return byFormat.getOrDefault(format, List.of());
    }

    boolean has(long id) {
        return files.containsKey(id);
    }

    FileState get(long id) {
        return Objects.requireNonNull(files.get(id));
    }

    void put(Collection<FileState> changed) throws SQLException, IOException {
        if (changed.isEmpty()) {
            return;
        }
        remove(changed.stream().map(FileState::id).filter(files::containsKey).toList());
        PackBuilder rows = new PackBuilder(COLUMNS, changed.size());
        for (FileState file : changed) {
            files.put(file.id(), file);
            file.addTo(rows);
        }
        database.insert("store.files", rows.build());
    }

    void remove(Collection<Long> ids) throws SQLException {
        database.deleteFiles("store.files", ids);
        ids.forEach(files::remove);
        byFormat = null;
    }
}
