package dev.freshet.connectors.file;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;

/** Refuses a changed file of a source with no key, of which no row has been sent. */
final class ChangedFileException extends FreshetException {
    ChangedFileException(SourceFile file, String reason) {
        super(
                Fault.INPUT,
                Messages.printable(file.path().toString()) + " has changed since it was loaded, and " + reason
                        + ". Source " + file.sourceName()
                        + " has no key, so rows could be doubled; put the new rows in a file of their own, or add"
                        + " --as-new to load all of them");
    }
}
