package dev.freshet.connectors.file;

import dev.freshet.formats.ChangeReader;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file that was found to be readable, with a usable header.
 *
 * @param sender the name under which the staging area remembers it
 */
record CheckedFile(SourceFile file, String sender, long bytes) {
    static CheckedFile of(SourceFile file) {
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
            ChangeReader.check(path, file.settings());
            return new CheckedFile(file, "file:" + file.sourceName() + "=" + path.toRealPath(), Files.size(path));
        } catch (IOException e) {
            throw new FreshetException(
                    FreshetException.Fault.INPUT, "cannot read " + name + ": " + Messages.reason(e), e);
        }
    }
}
