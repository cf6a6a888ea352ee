package dev.freshet.cli.load;

import dev.freshet.connectors.file.SourceFile;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.DeleteLimit;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether files are changes, or each the whole of its source. */
final class SnapshotOptions {
    @Option(names = "--snapshot", description = "Each file is the whole of its keyed source: absent keys are deleted.")
    private boolean snapshot;

    @Option(
            names = "--as-of",
            paramLabel = "TIME",
            description = "When the snapshot was taken, as in 2026-02-03T09:00:00Z.")
    private @Nullable String asOf;

    @Option(
            names = "--max-deletes",
            paramLabel = "N|N%",
            description =
                    "Past this many absent keys, the snapshot deletes none. By default it may not delete all keys, or over half of 100 or more.")
    private @Nullable String maxDeletes;

    List<SourceFile> applyTo(List<SourceFile> files, ZoneId zone) {
        if (!snapshot) {
            if (asOf != null || maxDeletes != null) {
                throw new FreshetException(
                        Fault.USAGE, "--as-of and --max-deletes describe a snapshot; add --snapshot");
            }
            return files;
        }
        Snapshot terms = new Snapshot(
                Optional.ofNullable(asOf).map(time -> instant(time, zone)),
                Optional.of(maxDeletes == null ? DeleteLimit.DEFAULT : limit(maxDeletes)));
        return files.stream().map(file -> file.asSnapshot(terms)).toList();
    }

    private static Instant instant(String text, ZoneId zone) {
        ColumnBuilder time = new ColumnBuilder(Type.INSTANT, 1);
        try {
            new TextParser(zone).append(text, time);
        } catch (BadValueException e) {
            throw new FreshetException(Fault.USAGE, "--as-of: " + e.reason(), e);
        }
        return Times.instant(time.build().getLong(0));
    }

    private static DeleteLimit limit(String text) {
        try {
            return DeleteLimit.parse(text);
        } catch (IllegalArgumentException e) {
            throw new FreshetException(Fault.USAGE, "--max-deletes: " + e.getMessage(), e);
        }
    }
}
