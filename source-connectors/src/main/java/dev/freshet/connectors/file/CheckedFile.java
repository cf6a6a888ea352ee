package dev.freshet.connectors.file;

import dev.freshet.formats.ChangeReader;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.block.DeleteLimit;
import dev.freshet.records.block.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/**
 * A file that was found to be readable.
 *
 * @param sender the name under which the staging area remembers it
 * @param salt what, beside its content, must be the same for it to count as sent before
 */
record CheckedFile(SourceFile file, String sender, String salt, long bytes) {
    /** Reads the file through, since its last row may show that it needs a setting. */
    static CheckedFile of(SourceFile file) {
        return of(file, () -> ChangeReader.check(file.path(), file.settings()));
    }

    /** Looks only at its start, for a caller that can drop what it has read. */
    static CheckedFile ofStart(SourceFile file) {
        return of(file, () -> ChangeReader.open(file.path(), file.settings()).close());
    }

    private static CheckedFile of(SourceFile file, Runnable check) {
        Path path = file.path();
        String name = Messages.printable(path.toString());
        try {
            if (Files.exists(path) && !Files.isRegularFile(path)) {
                throw new FreshetException(
                        FreshetException.Fault.INPUT,
                        "cannot read " + name + ": "
                                + (Files.isDirectory(path)
                                        ? "it is a folder; name the files in it"
                                        : "a pipe or device cannot be read again after a crash; save it to a file"));
            }
            check.run();
            if (file.snapshot().isPresent()) {
                return ofSnapshot(file, file.snapshot().get());
            }
            return new CheckedFile(
                    file,
                    SenderNames.ofFile(file.sourceName(), path.toRealPath().toString()),
                    "",
                    Files.size(path));
        } catch (IOException e) {
            throw new FreshetException(
                    FreshetException.Fault.INPUT, "cannot read " + name + ": " + Messages.reason(e), e);
        }
    }

    /** All snapshots of a source have one sender, since each undoes the last, whatever their paths. */
    private static CheckedFile ofSnapshot(SourceFile file, Snapshot terms) throws IOException {
        long bytes = Files.size(file.path());
        if (bytes == 0) {
            throw new FreshetException(
                    FreshetException.Fault.INPUT,
                    Messages.printable(file.path().toString()) + " is empty, as a failed export would be; to delete "
                            + "every key, send the header alone, or a blank line where there is none, with --max-deletes 100%");
        }
        String salt = String.join(
                "\n",
                file.path().toRealPath().toString(),
                terms.asOf().map(Instant::toString).orElse(""),
                terms.maxDeletes()
                        .filter(DeleteLimit.Amount.class::isInstance)
                        .map(DeleteLimit::toString)
                        .orElse(""));
        return new CheckedFile(file, SenderNames.ofSnapshots(file.sourceName()), salt, bytes);
    }
}
