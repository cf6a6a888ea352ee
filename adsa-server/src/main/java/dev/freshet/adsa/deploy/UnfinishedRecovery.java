package dev.freshet.adsa.deploy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Marks a data folder while it is being made again. Until its live sources have their cursors, an agent would double their
 * rows, so a folder with this mark cannot be served, and is made once more from the start.
 */
public record UnfinishedRecovery(DataFolder folder) {
    private static final List<String> MADE = List.of("plan", "pipeline", "progress", "state", "log");

    public boolean exists() {
        return Files.exists(mark());
    }

    public void requireNone() {
        if (exists()) {
            throw new FreshetException(
                    Fault.USAGE,
                    folder.path() + " was being made again, and that did not end; run \"freshet rebuild\" with"
                            + " --lost-data-folder once more");
        }
    }

    /** Sets the mark, or else removes what the last try has left. */
    public void begin() throws IOException {
        try (DataFolder.Hold hold = folder.hold(DataFolder.Role.STAGING)) {
            if (exists()) {
                for (String name : MADE) {
                    DurableFiles.deleteTree(folder.path().resolve(name));
                }
            } else {
                Files.createFile(mark());
            }
            DurableFiles.syncFolder(folder.path());
        }
    }

    public void end() throws IOException {
        Files.delete(mark());
        DurableFiles.syncFolder(folder.path());
    }

    private Path mark() {
        return folder.path().resolve("recovering");
    }
}
