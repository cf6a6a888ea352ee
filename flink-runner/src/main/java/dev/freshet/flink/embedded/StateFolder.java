package dev.freshet.flink.embedded;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.log.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The folder in which an embedded cluster's job keeps its checkpoints, held by one process at a time. */
public final class StateFolder implements AutoCloseable {
    private static final Pattern CHECKPOINT = Pattern.compile("chk-([0-9]{1,18})");

    private final Path folder;
    private final LocalDisk lock;

    public StateFolder(Path folder) throws IOException {
        DurableFiles.createFolder(folder);
        this.folder = folder;
        this.lock = LocalDisk.lock(folder);
        FolderFileSystem.mount(folder);
    }

    public String address() {
        return FolderFileSystem.SCHEME + ":///checkpoints";
    }

    /** The newest that is complete. Whatever others a crash has left are deleted. */
    public Optional<String> lastCheckpoint() {
        Path checkpoints = folder.resolve("checkpoints");
        NavigableMap<Long, Path> found = new TreeMap<>(Comparator.reverseOrder());
        Optional<String> last = Optional.empty();
        try (Stream<Path> entries = Files.list(Files.createDirectories(checkpoints))) {
            entries.forEach(entry -> {
                Matcher name = CHECKPOINT.matcher(entry.getFileName().toString());
                if (name.matches()) {
                    found.put(Long.parseLong(name.group(1)), entry);
                }
            });
            for (Path checkpoint : found.values()) {
                if (last.isEmpty() && Files.exists(checkpoint.resolve("_metadata"))) {
                    last = Optional.of(address() + "/" + checkpoint.getFileName());
                } else {
                    DurableFiles.deleteTree(checkpoint);
                }
            }
            return last;
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, checkpoints + ": " + Messages.reason(e), e);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
