package dev.freshet.connectors.file;

import dev.freshet.formats.ReadSettings;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Collection;
import java.util.Optional;

/** A file to send, and the source that it is read as. */
public record SourceFile(Path path, ReadSettings settings, Optional<Snapshot> snapshot, ResendTerms resendTerms) {
    /** A file of changes. */
    public SourceFile(Path path, ReadSettings settings) {
        this(path, settings, Optional.empty(), ResendTerms.UNRECORDED);
    }

    public static SourceFile of(Path path, SourceSpec source, FileFormat format, ZoneId zone) {
        return new SourceFile(path, ReadSettings.of(source, format, zone));
    }

    /** This file as the whole of its source, which must have a key: absent keys are deleted. */
    public SourceFile asSnapshot(Snapshot terms) {
        Snapshot.requireKeyed(settings.source());
        return new SourceFile(path, settings, Optional.of(terms), resendTerms);
    }

    public SourceFile resentOn(ResendTerms terms) {
        return new SourceFile(path, settings, snapshot, terms);
    }

    /** The same file, read for these columns and the key. The others are checked, and come as NULLs. */
    public SourceFile storingOnly(Collection<String> columns) {
        return new SourceFile(path, settings.storingOnly(columns), snapshot, resendTerms);
    }

    public String sourceName() {
        return settings.source().name();
    }
}
