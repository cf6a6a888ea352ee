package dev.freshet.lazy.store;

import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.plan.LazyTable;
import dev.freshet.lazy.store.FileRegistry.Known;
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
    private final FileRegistry ledger;
    private final RecordCache cache;
    private final Map<String, FormatTables> tables = new LinkedHashMap<>();

    MetadataCatalog(StoreDatabase database, List<Format> formats, FileRegistry ledger, RecordCache cache) {
        this.database = database;
        this.formats = formats;
        this.ledger = ledger;
        this.cache = cache;
    }

    /** Forgets the files that have changed or gone, and reads the metadata of those it does not know. */
    LazyStore.Changes refresh(FileListing listing) throws SQLException, IOException {
        List<Known> stale = new ArrayList<>();
        for (Known known : ledger.all()) {
            FileListing.Entry file = listing.files.get(known.id());
            if (file == null || !known.describes(file)) {
                stale.add(known);
            }
        }
        int changed = (int) stale.stream()
                .filter(known -> listing.files.containsKey(known.id()))
                .count();
        int added = listing.files.size() - (ledger.all().size() - stale.size()) - changed;
        if (!stale.isEmpty() || added > 0) {
            change(() -> {
                dropContent(stale);
                ledger.remove(stale.stream().map(Known::id).toList());
                new MetadataLoader(database, formats, ledger).readUnknown(listing);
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

    /** A column's type depends on every file, so no query can be spared one. Returns how many files were read. */
    int findColumns(Predicate<String> isWanted, FileListing listing) throws SQLException, IOException {
        List<Known> unread = formats.stream()
                .filter(format -> format.hasOwnColumns() && isWanted.test(format.name()))
                .flatMap(this::filesOf)
                .filter(file -> file.isSound() && file.shape().isEmpty())
                .toList();
        if (!unread.isEmpty()) {
            List<Known> read = unread.parallelStream()
                    .map(file -> withColumns(file, Objects.requireNonNull(listing.files.get(file.id()))))
                    .toList();
            change(() -> ledger.put(read));
        }
        return unread.size();
    }

    /**
     * Decodes, once, the whole of each file. Otherwise a damaged file would be left out or not, depending on which of its
     * records a query wants. Its metadata stays, since no answer may depend on what earlier queries have come upon. Returns
     * whether all are sound.
     */
    boolean check(List<FileListing.Entry> files) throws SQLException, IOException {
        List<Known> checked = files.parallelStream()
                .filter(file -> ledger.get(file.id()).dataBytes() == FileRegistry.UNCHECKED)
                .map(this::check)
                .toList();
        if (!checked.isEmpty()) {
            database.inTransaction(() -> ledger.put(checked));
        }
        return checked.stream().allMatch(Known::isSound);
    }

    /** Has the file read again at the next refresh, whatever its size and time. */
    void distrust(long fileId) throws SQLException, IOException {
        database.inTransaction(() -> ledger.put(List.of(ledger.get(fileId).toBeReadAgain())));
    }

    private Known check(FileListing.Entry file) {
        Known known = ledger.get(file.id());
        FormatTables ofFormat = tablesOf(known.format());
        try {
            return known.checked(ofFormat.format.check(file.path(), ofFormat.data));
        } catch (IOException e) {
            return known.leftOut(e);
        }
    }

    private Known withColumns(Known known, FileListing.Entry file) {
        try {
            return known.withColumns(tablesOf(known.format()).format.ownColumns(file.path()));
        } catch (IOException e) {
            return known.leftOut(e);
        }
    }

    /** Changes the ledger, and then the tables to suit it. */
    private void change(StoreDatabase.Work work) throws SQLException, IOException {
        List<Format> changeable = formats.stream().filter(Format::hasOwnColumns).toList();
        Map<Format, Schema> before = changeable.stream().collect(Collectors.toMap(format -> format, this::dataColumns));
        database.inTransaction(() -> {
            work.run();
            for (Format format : changeable) {
                if (!dataColumns(format).equals(before.get(format))) {
                    cache.evict(filesOf(format).map(Known::id).toList());
                    database.execute("DROP TABLE IF EXISTS " + FormatTables.cacheOf(format.name()));
                    ledger.put(filesOf(format)
                            .filter(file -> !file.shape().isEmpty())
                            .map(Known::unchecked)
                            .toList());
                }
            }
        });
        createViews();
    }

    private void dropContent(List<Known> files) throws SQLException {
        for (Format format : formats) {
            List<Long> ids = files.stream()
                    .filter(file -> file.format().equals(format.name()))
                    .map(Known::id)
                    .toList();
            database.deleteFiles(new RecordTable(format).name, ids);
        }
        cache.evict(files.stream().map(Known::id).toList());
    }

    private void createViews() throws SQLException {
        tables.clear();
        for (Format format : formats) {
            database.execute("DROP SCHEMA IF EXISTS " + format.name() + " CASCADE");
            // A format with no files has no tables, unless its columns are known without any.
            FormatTables ofFormat = tablesFor(format);
            if (ofFormat.data.size() > 0 || !ledger.of(format.name()).isEmpty()) {
                ofFormat.create(database);
                tables.put(format.name(), ofFormat);
            }
        }
    }

    private FormatTables tablesFor(Format format) {
        return new FormatTables(
                format,
                dataColumns(format),
                filesOf(format).map(Known::uri).filter(PathColumns::mayHaveAny).toList());
    }

    private Schema dataColumns(Format format) {
        Set<String> seen = new HashSet<>();
        return format.dataColumns(filesOf(format)
                .filter(file -> !file.shape().isEmpty())
                .sorted(Comparator.comparing(Known::uri))
                .filter(file -> seen.add(file.shape()))
                .map(Known::columns)
                .toList());
    }

    private Stream<Known> filesOf(Format format) {
        return ledger.of(format.name()).stream();
    }
}
