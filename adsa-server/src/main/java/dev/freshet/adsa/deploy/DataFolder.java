package dev.freshet.adsa.deploy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.log.LocalDisk;
import dev.freshet.records.log.PrivateFiles;
import dev.freshet.records.net.Secret;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A pipeline's data folder, and the means by which commands find the process that is using it. */
public record DataFolder(Path path) {
    private static final String TOKEN_FILE = "token";

    /** What a process can be to a data folder. There is at most one of each. */
    public enum Role {
        STAGING,
        SERVICES,
        API,
        FLINK
    }

    /** A role, held until it is closed or the process ends. */
    public record Hold(LocalDisk lock, Path addressFile) implements AutoCloseable {
        /** Tells other commands how to reach this process. */
        public void announce(String address) {
            try {
                Files.writeString(addressFile, address);
            } catch (IOException e) {
                throw new FreshetException(Fault.ENVIRONMENT, addressFile + ": " + Messages.reason(e), e);
            }
        }

        /** Leaves the process's own token for the commands of the folder's owner. It comes before the address. */
        public void confide(Optional<Secret> token) {
            Path file = addressFile.resolveSibling(TOKEN_FILE);
            try {
                // A process that was killed has left its own.
                Files.deleteIfExists(file);
                if (token.isPresent()) {
                    PrivateFiles.create(file, token.get().reveal());
                }
            } catch (IOException e) {
                throw new FreshetException(Fault.ENVIRONMENT, file + ": " + Messages.reason(e), e);
            }
        }

        @Override
        public void close() throws IOException {
            try (lock) {
                Files.deleteIfExists(addressFile.resolveSibling(TOKEN_FILE));
                Files.deleteIfExists(addressFile);
            }
        }
    }

    public Path embeddedWarehouse() {
        return path.resolve("warehouse.duckdb");
    }

    Path scratch() {
        return path.resolve("scratch");
    }

    /** A scratch folder for the holder of a role, rid of whatever a killed process has left there. */
    public Path emptyScratch(String name) throws IOException {
        Path folder = path.resolve("scratch-" + name);
        DurableFiles.deleteTree(folder);
        return Files.createDirectories(folder);
    }

    /** Where a sender notes the rows of the files that it has sent to sources with no key. */
    public Path sentRows() {
        return path.resolve("sent-rows");
    }

    public Path flinkState() {
        return path.resolve("flink");
    }

    /** A staging area would start with no state, beside tables that a Flink job has filled. */
    public void requireNoFlinkState() {
        if (holdsFlinkCheckpoint()) {
            throw new FreshetException(
                    Fault.USAGE,
                    path
                            + " holds the state of \"freshet flink\", which only that can go on from; use it, or choose another --data-dir");
        }
    }

    public Hold hold(Role role) {
        try {
            PrivateFiles.createFolder(path);
            DurableFiles.createFolder(folderOf(role));
            return new Hold(LocalDisk.lock(folderOf(role)), addressFile(role));
        } catch (IOException e) {
            throw unusable(e);
        } catch (FreshetException held) {
            if (held.getCause() instanceof IOException cause) {
                throw unusable(cause);
            }
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    path
                            + " is in use by another Freshet; give that one files with \"freshet send\", stop it, or choose another --data-dir",
                    held);
        }
    }

    /** The address of the live process in this role. One that was killed leaves its file, but not its lock. */
    public Optional<String> announced(Role role) {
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

    /** The token that the process in this role has made for itself, if it has one and this user may read it. */
    public Optional<Secret> confided(Role role) {
        try {
            return Optional.of(new Secret(Files.readString(tokenFile(role))));
        } catch (IOException notForUs) {
            return Optional.empty();
        }
    }

    public Path tokenFile(Role role) {
        return folderOf(role).resolve(TOKEN_FILE);
    }

    /** A job that was refused at its start leaves a folder, but has loaded nothing. */
    private boolean holdsFlinkCheckpoint() {
        File[] checkpoints = flinkState().resolve("checkpoints").toFile().listFiles();
        return checkpoints != null && Stream.of(checkpoints).anyMatch(each -> new File(each, "_metadata").exists());
    }

    private FreshetException unusable(IOException cause) {
        return new FreshetException(
                Fault.ENVIRONMENT,
                "cannot use " + path + " as the data folder: " + Messages.reason(cause)
                        + "; choose another with --data-dir",
                cause);
    }

    private Path folderOf(Role role) {
        return path.resolve("run").resolve(role.name().toLowerCase(Locale.ROOT));
    }

    private Path addressFile(Role role) {
        return folderOf(role).resolve("address");
    }
}
