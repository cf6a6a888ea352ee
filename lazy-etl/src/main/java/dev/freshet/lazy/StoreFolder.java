package dev.freshet.lazy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Resources;
import dev.freshet.records.log.LocalDisk;
import dev.freshet.records.log.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Finds the folder of a store. DuckDB lets one process at a time use a file, so processes that overlap each get their
 * own.
 */
final class StoreFolder {
    private static final int MAX_AT_ONCE = 16;

    private StoreFolder() {}

    /** The folder is this process's until the resources are closed. */
    static Path claim(Path dataFolder, Path root, boolean eager, Resources resources) throws IOException {
        PrivateFiles.createFolder(dataFolder);
        String name = (eager ? "eager-" : "lazy-")
                + HexFormat.of().toHexDigits(root.toString().hashCode());
        for (int copy = 1; ; copy++) {
            Path folder = dataFolder.toRealPath().resolve(copy == 1 ? name : name + "-" + copy);
            try {
                resources.add(LocalDisk.lock(folder));
                return folder;
            } catch (FreshetException e) {
                if (e.getCause() instanceof IOException cause) {
                    throw cause;
                } else if (copy == MAX_AT_ONCE) {
                    throw new FreshetException(
                            FreshetException.Fault.ENVIRONMENT,
                            MAX_AT_ONCE + " other queries are using " + dataFolder
                                    + "; wait, or choose another --data-dir",
                            e);
                }
            }
        }
    }
}
