package dev.freshet.lazy.store;

import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.plan.LazyTable;
import dev.freshet.lazy.store.FileRegistry.FileState;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The repository's metadata, kept in step with its files. After a failure it must be made anew from the store. */
final class MetadataCatalog {
    private final StoreDatabase database;
    private final List<Format> formats;
    private final FileRegistry registry;
    private final RecordCache cache;
    private final Map<String, FormatTables> tables = new LinkedHashMap<>();

    MetadataCatalog(StoreDatabase database, List<Format> formats, FileRegistry registry, RecordCache cache) {
        this.database = database;
        this.formats = formats;
        this.registry = registry;
        this.cache = cache;
    }

    /** Forgets the files that have changed or gone, and reads the metadata of those it does not know. */
    LazyStore.Changes refresh(FileListing listing) throws SQLException, IOException {
        List<FileState> stale = new ArrayList<>();
        for (FileState known : registry.all()) {
            FileListing.Entry file = listing.files.get(known.id());
            if (file == null || !known.describes(file)) {
                stale.add(known);
            }
        }
        int changed = (int) stale.stream()
                .filter(known -> listing.files.containsKey(known.id()))
                .count();
        int added = listing.files.size() - (registry.all().size() - stale.size()) - changed;
        if (!stale.isEmpty() || added > 0) {
            change(() -> {
                dropContent(stale);
                registry.remove(stale.stream().map(FileState::id).toList());
                new MetadataLoader(database, formats, registry).readUnknown(listing);
            });
        } else if (tables.isEmpty()) {
            createViews();
        }
        return new LazyStore.Changes(listing.files.size(), added, changed, stale.size() - changed);
    }

    FormatTables tablesOf(String format) {
        return Objects.requireNonNull(tables.get(format));
    }

    Collection<FormatTables> tables() {
        return tables.values();
    }

    Map<String, LazyTable> describe() {
        Map<String, LazyTable> all = new LinkedHashMap<>();
        tables.values().forEach(format -> all.putAll(format.describe()));
        return all;
    }

    /**
     * Reads the columns of every file of the wanted formats, since a column's type depends on all of them. Returns how
     * many files were read.
     */
    int findColumns(Predicate<String> isWanted, FileListing listing) throws SQLException, IOException {
        List<FileState> unread = formats.stream()
                .filter(format -> format.hasOwnColumns() && isWanted.test(format.name()))
                .flatMap(this::filesOf)
                .filter(file -> file.isSound() && file.shape().isEmpty())
                .toList();
        if (!unread.isEmpty()) {
            List<FileState> read = unread.parallelStream()
                    .map(file -> withColumns(file, Objects.requireNonNull(listing.files.get(file.id()))))
                    .toList();
            change(() -> registry.put(read));
        }
        return unread.size();
    }

    /**
     * Decodes, once, the whole of each file. Otherwise a damaged file would be left out or not, depending on which of its
     * records a query wants. Its metadata stays, since no answer may depend on what earlier queries have come upon. Returns
     * whether all are sound.
     */
    boolean check(List<FileListing.Entry> files) throws SQLException, IOException {
        List<FileState> checked = files.parallelStream()
                .filter(file -> registry.get(file.id()).dataBytes() == FileRegistry.UNCHECKED)
                .map(this::check)
                .toList();
        if (!checked.isEmpty()) {
            database.inTransaction(() -> registry.put(checked));
        }
        return checked.stream().allMatch(FileState::isSound);
    }

    /** Has the file read again at the next refresh, whatever its size and time. */
    void invalidate(long fileId) throws SQLException, IOException {
        database.inTransaction(() -> registry.put(List.of(registry.get(fileId).toBeReadAgain())));
    }

    private FileState check(FileListing.Entry file) {
        FileState known = registry.get(file.id());
        FormatTables ofFormat = tablesOf(known.format());
        try {
            return known.checked(ofFormat.format.check(file.path(), ofFormat.data));
        } catch (IOException e) {
            return known.leftOut(e);
        }
    }

    private FileState withColumns(FileState known, FileListing.Entry file) {
        try {
            return known.withColumns(tablesOf(known.format()).format.ownColumns(file.path()));
        } catch (IOException e) {
            return known.leftOut(e);
        }
    }

    /** Changes the file registry, and then brings the tables into line with it. */
    private void change(StoreDatabase.Work work) throws SQLException, IOException {
        List<Format> changeable = formats.stream().filter(Format::hasOwnColumns).toList();
        Map<Format, Schema> before = changeable.stream().collect(Collectors.toMap(format -> format, this::dataColumns));
        database.inTransaction(() -> {
            work.run();
            for (Format format : changeable) {
                if (!dataColumns(format).equals(before.get(format))) {
                    cache.evict(filesOf(format).map(FileState::id).toList());
                    database.execute("DROP TABLE IF EXISTS " + FormatTables.cacheOf(format.name()));
                    registry.put(filesOf(format)
                            .filter(file -> !file.shape().isEmpty())
                            .map(FileState::unchecked)
                            .toList());
                }
            }
        });
        createViews();
    }

    private void dropContent(List<FileState> files) throws SQLException {
        for (Format format : formats) {
            List<Long> ids = files.stream()
                    .filter(file -> file.format().equals(format.name()))
                    .map(FileState::id)
                    .toList();
            database.deleteFiles(new RecordTable(format).name, ids);
        }
        cache.evict(files.stream().map(FileState::id).toList());
    }

    private void createViews() throws SQLException {
        tables.clear();
        for (Format format : formats) {
            database.execute("DROP SCHEMA IF EXISTS " + format.name() + " CASCADE");
            // A format with no files has no tables, unless its columns are known without any.
            FormatTables ofFormat = tablesFor(format);
            if (ofFormat.data.size() > 0 || !registry.of(format.name()).isEmpty()) {
                ofFormat.create(database);
                tables.put(format.name(), ofFormat);
            }
        }
    }

    private FormatTables tablesFor(Format format) {
        return new FormatTables(
                format,
                dataColumns(format),
                filesOf(format)
                        .map(FileState::uri)
                        .filter(PathColumns::mayHaveAny)
                        .toList());
    }

    private Schema dataColumns(Format format) {
        Set<String> seen = new HashSet<>();
        return format.dataColumns(filesOf(format)
                .filter(file -> !file.shape().isEmpty())
                .sorted(Comparator.comparing(FileState::uri))
                .filter(file -> seen.add(file.shape()))
                .map(FileState::columns)
                .toList());
    }

    private Stream<FileState> filesOf(Format format) {
        return registry.of(format.name()).stream();
    }
}
