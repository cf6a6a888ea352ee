package dev.freshet.connectors.file;

import dev.freshet.formats.ReadSettings;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import java.nio.file.Path;
import java.time.ZoneId;

/** A file to send, and the source that it is read as. */
public record SourceFile(Path path, ReadSettings settings) {
    public static SourceFile of(Path path, SourceSpec source, FileFormat format, ZoneId zone) {
        return new SourceFile(path, ReadSettings.of(source, format, zone));
    }

    String sourceName() {
        return settings.source().name();
    }
}
