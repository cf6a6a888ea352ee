package dev.freshet.adsa.change;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.Resources;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Path;

/** Folders for work that leaves nothing behind, and clears away what a crash has left of it. */
public final class WorkFolders {
    private WorkFolders() {}

    /** The folder goes with the resources. */
    public static Path emptied(Path folder, Resources resources) {
        try {
            DurableFiles.deleteTree(folder);
            DurableFiles.createFolder(folder);
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, folder + ": " + Messages.reason(e), e);
        }
        resources.add(() -> DurableFiles.deleteTree(folder));
        return folder;
    }
}
