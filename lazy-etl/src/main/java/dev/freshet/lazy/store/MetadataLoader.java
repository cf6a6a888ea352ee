package dev.freshet.lazy.store;

import dev.freshet.lazy.format.DamagedFileException;
import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.format.Labels;
import dev.freshet.lazy.format.Packs;
import dev.freshet.lazy.store.FileRegistry.FileState;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Reads the metadata of all the files that the registry does not know yet. */
final class MetadataLoader {
    private final StoreDatabase database;
    private final List<Format> formats;
    private final FileRegistry registry;
    private final Map<Long, FileState> found = new ConcurrentHashMap<>();

    MetadataLoader(StoreDatabase database, List<Format> formats, FileRegistry registry) {
        this.database = database;
        this.formats = formats;
        this.registry = registry;
    }

    /** Offers each file to the formats in turn. */
    void readUnknown(FileListing listing) throws SQLException, IOException {
        List<FileListing.Entry> left = listing.files.values().stream()
                .filter(file -> !registry.has(file.id()))
                .sorted(Comparator.comparingLong(FileListing.Entry::id))
                .collect(Collectors.toCollection(ArrayList::new));
        for (Format format : formats) {
            if (!left.isEmpty()) {
                RecordTable table = new RecordTable(format);
                table.add(
                        labels -> left.stream()
                                .<VirtualTable.Part>map(file -> () -> outline(file, format, labels, table.rows))
                                .toList(),
                        database);
                left.removeIf(file -> found.containsKey(file.id()));
            }
        }
        for (FileListing.Entry file : left) {
            String reason = file.size() == 0 ? "the file is empty" : "it is in no format that Freshet knows";
            found.put(file.id(), FileState.of(file, "").leftOut(new DamagedFileException(0, reason)));
        }
        registry.put(found.values());
    }

    private Packs outline(FileListing.Entry file, Format format, Labels labels, Schema rows) {
        try {
            Optional<RowPack> records = format.outline(file.path(), labels);
            if (records.isPresent()) {
                found.put(file.id(), FileState.of(file, format.name()));
                return Packs.of(FormatTables.withFileId(file.id(), records.get(), rows));
            }
        } catch (IOException e) {
            found.put(file.id(), FileState.of(file, "").leftOut(e));
        }
        return Packs.of(null);
    }
}
