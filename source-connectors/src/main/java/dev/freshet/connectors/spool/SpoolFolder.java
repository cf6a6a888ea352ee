package dev.freshet.connectors.spool;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A spool that this agent alone reads and trims, by way of its head file. */
final class SpoolFolder implements AutoCloseable {
    private static final String HEAD_FILE = "head";
    private static final long MAGIC = 0x4441454848535246L;
    private static final long SUPPORTED_VERSION = 1;

    private static final int VERSION = 1;
    private static final int IDENTITY = 2;
    private static final int NEWEST = 3;
    private static final int OLDEST = 4;
    private static final int LOST = 5;
    private static final int WORDS = 6;

    /** A draft of a segment that is this old was left by a writer that was killed. */
    private static final Duration DRAFT_LIFE = Duration.ofHours(1);

    private final Path folder;
    private final FileChannel file;
    private final @Nullable Object fileKey;
    private final MappedWords head;

    private SpoolFolder(Path folder, FileChannel file) throws IOException {
        this.folder = folder;
        this.file = file;
        this.fileKey = headFileKey();
        if (file.size() < WORDS * Long.BYTES) {
            throw damaged("its head file is cut short");
        }
        this.head = new MappedWords(file, 0, WORDS);
        if (head.get(0) != MAGIC || head.get(VERSION) < 1 || oldest() < 1 || oldest() > Math.max(1, newest())) {
            throw damaged("its head file is damaged");
        } else if (head.get(VERSION) > SUPPORTED_VERSION) {
            throw new FreshetException(Fault.INTEGRITY, this + " was written by a newer library; upgrade this Freshet");
        } else if (!lock()) {
            throw new FreshetException(
                    Fault.USAGE, this + " is being read already; give a spool one source and one agent");
        }
    }

    /** Whether a program has made it yet. */
    static boolean exists(Path folder) throws IOException {
        try {
            return Files.size(folder.resolve(HEAD_FILE)) >= 0;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    static SpoolFolder open(Path folder) throws IOException {
        FileChannel file = FileChannel.open(folder.resolve(HEAD_FILE), READ, WRITE);
        try {
            return new SpoolFolder(folder, file);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** What no other spool has, not even a later one in the same folder. */
    String identity() {
        return HexFormat.of().toHexDigits(head.get(IDENTITY));
    }

    /** The segment that is being written, or 0 before the first. */
    long newest() {
        return head.get(NEWEST);
    }

    long oldest() {
        return head.get(OLDEST);
    }

    /** How many transactions its writers could not spool, ever. */
    long lost() {
        return head.get(LOST);
    }

    Path segment(long number) {
        return folder.resolve(String.format(Locale.ROOT, "%016d.spool", number));
    }

    boolean wasRemoved() throws IOException {
        return !exists(folder) || !Objects.equals(headFileKey(), fileKey);
    }

    void trimBefore(long segment) throws IOException {
        head.set(OLDEST, segment);
        Instant longAgo = Instant.now().minus(DRAFT_LIFE);
        String kept = segment(segment).getFileName().toString();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path path : files) {
                String name = path.getFileName().toString();
                boolean stale = name.endsWith(".draft")
                        ? wasWrittenBefore(path, longAgo)
                        : name.matches("[0-9]{16}\\.spool") && name.compareTo(kept) < 0;
                if (stale) {
                    Files.deleteIfExists(path);
                }
            }
        }
    }

    FreshetException damaged(String finding) {
        return new FreshetException(
                Fault.INTEGRITY,
                this + " cannot be shipped: " + finding + "; stop its programs, move the folder away, send the whole "
                        + "store with --snapshot, and start them again");
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    @Override
    public String toString() {
        return "the spool " + Messages.printable(folder.toString());
    }

    private static boolean wasWrittenBefore(Path draft, Instant time) throws IOException {
        try {
            return Files.getLastModifiedTime(draft).toInstant().isBefore(time);
        } catch (NoSuchFileException finished) {
            return false;
        }
    }

    private @Nullable Object headFileKey() throws IOException {
        return Files.readAttributes(folder.resolve(HEAD_FILE), BasicFileAttributes.class)
                .fileKey();
    }

    private boolean lock() throws IOException {
        try {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }
}
