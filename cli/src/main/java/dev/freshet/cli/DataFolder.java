package dev.freshet.cli;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.log.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** A pipeline's data folder, and the means by which commands find the process that is using it. */
record DataFolder(Path path) {
    /** What a process can be to a data folder. There is at most one of each. */
    enum Role {
        STAGING,
        SERVICES
    }

    /** A role, held until it is closed or the process ends. */
    record Hold(LocalDisk lock, Path addressFile) implements AutoCloseable {
        /** Tells other commands how to reach this process. */
        void announce(String address) {
            try {
                Files.writeString(addressFile, address);
            } catch (IOException e) {
                throw new FreshetException(Fault.ENVIRONMENT, addressFile + ": " + Messages.reason(e), e);
            }
        }

        @Override
        public void close() throws IOException {
            try (lock) {
                Files.deleteIfExists(addressFile);
            }
        }
    }

    Path embeddedWarehouse() {
        return path.resolve("warehouse.duckdb");
    }

    Path scratch() {
        return path.resolve("scratch");
    }

    Hold hold(Role role) {
        try {
            DurableFiles.createFolder(folderOf(role));
            return new Hold(LocalDisk.lock(folderOf(role)), addressFile(role));
        } catch (IOException e) {
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    "cannot use " + path + " as the data folder: " + Messages.reason(e)
                            + "; choose another with --data-dir",
                    e);
        } catch (FreshetException held) {
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    path
                            + " is in use by another Freshet; give that one files with \"freshet send\", stop it, or choose another --data-dir",
                    held);
        }
    }

    /** The address of the live process in this role. One that was killed leaves its file, but not its lock. */
    Optional<String> announced(Role role) {
        String address;
        try {
            address = Files.readString(addressFile(role));
        } catch (IOException noneAnnounced) {
            return Optional.empty();
        }
        try {
            hold(role).close();
            return Optional.empty();
        } catch (FreshetException | IOException held) {
            return Optional.of(address).filter(text -> !text.isEmpty());
        }
    }

    private Path folderOf(Role role) {
        return path.resolve("run").resolve(role.name().toLowerCase(Locale.ROOT));
    }

    private Path addressFile(Role role) {
        return folderOf(role).resolve("address");
    }
}
