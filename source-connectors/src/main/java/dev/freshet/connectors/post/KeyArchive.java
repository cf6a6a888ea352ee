package dev.freshet.connectors.post;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The idempotency keys that have left one lane's cursor, in a folder of numbered {@link ReceiptFile}s. Only keys that
 * the log already holds are added, so no crash can leave a key here without its rows. For one thread at a time.
 */
final class KeyArchive {
    /** The day that is promised, and half a day for a clock that is set wrong. */
    static final Duration RETENTION = Duration.ofHours(36);

    private final Path folder;
    private final int maxFiles;
    private final InstantSource clock;

    KeyArchive(Path folder, int maxFiles, InstantSource clock) {
        this.folder = folder;
        this.maxFiles = maxFiles;
        this.clock = clock;
    }

    /** The receipt that the same key was given before. */
    Optional<PostReceipt> earlier(PostReceipt receipt) {
        try {
            for (ReceiptFile file : files().descendingMap().values()) {
                Optional<PostReceipt> found = file.earlier(receipt);
                if (found.isPresent()) {
                    return found;
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw unusable(e);
        } catch (DamagedBytesException e) {
            throw damaged(e);
        }
    }

    /** Keeps the receipts durably. Returns false if that would take the room of keys that have not expired. */
    boolean add(List<PostReceipt> receipts) {
        try {
            DurableFiles.createFolder(folder);
            Instant now = clock.instant();
            deleteWrittenBefore(now.minus(RETENTION));
            NavigableMap<Long, ReceiptFile> files = files();
            if (!files.isEmpty()) {
                ReceiptFile newest = files.lastEntry().getValue();
                Set<PostReceipt> merged = new HashSet<>(newest.receipts());
                merged.addAll(receipts);
                // A clock that has gone back must not shorten the life of the keys that the file already has.
                if (newest.write(merged, newest.written().isAfter(now) ? newest.written() : now)) {
                    return true;
                }
            }
            long next = files.isEmpty() ? 1 : files.lastKey() + 1;
            return files.size() < maxFiles && new ReceiptFile(folder.resolve(Long.toString(next))).write(receipts, now);
        } catch (IOException e) {
            throw unusable(e);
        } catch (DamagedBytesException e) {
            throw damaged(e);
        }
    }

    private void deleteWrittenBefore(Instant horizon) throws IOException {
        for (ReceiptFile file : files().values()) {
            if (file.written().isBefore(horizon)) {
                Files.delete(file.path());
            }
        }
    }

    /** By number. The draft that a crash may have left is passed over. */
    private NavigableMap<Long, ReceiptFile> files() throws IOException {
        NavigableMap<Long, ReceiptFile> files = new TreeMap<>();
        if (!Files.notExists(folder)) {
            try (Stream<Path> paths = Files.list(folder)) {
                paths.filter(path -> path.getFileName().toString().matches("[0-9]{1,18}"))
                        .forEach(path ->
                                files.put(Long.valueOf(path.getFileName().toString()), new ReceiptFile(path)));
            }
        }
        return files;
    }

    private FreshetException unusable(IOException cause) {
        return new FreshetException(
                Fault.ENVIRONMENT, folder + ": " + Messages.reason(cause) + "; see to the disk, and try again", cause);
    }

    private FreshetException damaged(DamagedBytesException cause) {
        return new FreshetException(
                Fault.INTEGRITY,
                folder + ": " + cause.getMessage()
                        + "; restore the data folder, or delete this folder to give up its keys",
                cause);
    }
}
