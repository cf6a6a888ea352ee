package dev.freshet.adsa.reconcile;

import dev.freshet.connectors.mysql.FullTableReader;
import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.ReadSettings;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.block.Changes;
import dev.freshet.records.spec.SourceSpec;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Where {@code reconcile} and {@code rebuild} get all of a source's rows. */
public final class OriginalReaders {
    private OriginalReaders() {}

    /** The files if there are any, and else the table that a keyed source follows. */
    public static Optional<SourceOriginal> of(SourceSettings source, List<String> files, ZoneId zone) {
        SourceSpec spec = source.spec();
        if (!files.isEmpty()) {
            ReadSettings reading = ReadSettings.of(spec, source.format(), zone);
            return Optional.of(new SourceOriginal(
                    spec.name(), files.get(0), false, sink -> files.forEach(file -> read(file, reading, sink))));
        }
        return source.keyedTable()
                .map(settings -> new FullTableReader(settings, spec, zone))
                .map(table -> new SourceOriginal(spec.name(), table.name(), true, table::read));
    }

    private static void read(String file, ReadSettings reading, Consumer<Changes> sink) {
        try (ChangeReader reader = ChangeReader.open(Path.of(file), reading)) {
            for (Changes changes = reader.next(); changes != null; changes = reader.next()) {
                sink.accept(changes);
            }
        }
    }
}
