package dev.freshet.lazy.store;

import dev.freshet.lazy.format.DamagedFileException;
import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.format.Labels;
import dev.freshet.lazy.format.Packs;
import dev.freshet.lazy.store.Ledger.Known;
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

/** One reading of the metadata of all the files that the ledger lacks. */
final class Survey {
    private final Database database;
    private final List<Format> formats;
    private final Ledger ledger;
    private final Map<Long, Known> found = new ConcurrentHashMap<>();

    Survey(Database database, List<Format> formats, Ledger ledger) {
        this.database = database;
        this.formats = formats;
        this.ledger = ledger;
    }

    /** Offers each file to the formats in turn. */
    void readUnknown(Listing listing) throws SQLException, IOException {
        List<Listing.Entry> left = listing.files.values().stream()
                .filter(file -> !ledger.has(file.id()))
                .sorted(Comparator.comparingLong(Listing.Entry::id))
                .collect(Collectors.toCollection(ArrayList::new));
        for (Format format : formats) {
            if (!left.isEmpty()) {
                RecordTable table = new RecordTable(format);
                table.add(
                        labels -> left.stream()
                                .<Feed.Part>map(file -> () -> outline(file, format, labels, table.rows))
                                .toList(),
                        database);
                left.removeIf(file -> found.containsKey(file.id()));
            }
        }
        for (Listing.Entry file : left) {
            String reason = file.size() == 0 ? "the file is empty" : "it is in no format that Freshet knows";
            found.put(file.id(), Known.of(file, "").leftOut(new DamagedFileException(0, reason)));
        }
        ledger.put(found.values());
    }

    private Packs outline(Listing.Entry file, Format format, Labels labels, Schema rows) {
        try {
            Optional<RowPack> records = format.outline(file.path(), labels);
            if (records.isPresent()) {
                found.put(file.id(), Known.of(file, format.name()));
                return Packs.of(Tables.withFileId(file.id(), records.get(), rows));
            }
        } catch (IOException e) {
            found.put(file.id(), Known.of(file, "").leftOut(e));
        }
        return Packs.of(null);
    }
}
