package dev.freshet.connectors.tail;

import dev.freshet.records.bytes.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;

/**
 * A file as it was at one moment.
 *
 * @param identity stays the same when it is renamed. A later file may be given it again
 */
record FileStat(Path path, String identity, long size, Instant modified) {
    static final Comparator<FileStat> OLDEST_FIRST =
            Comparator.comparing(FileStat::modified).thenComparing(FileStat::path);

    /** None if no regular file is there. */
    static Optional<FileStat> of(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            Object identity = Objects.requireNonNullElse(file.fileKey(), file.creationTime());
            return file.isRegularFile()
                    ? Optional.of(new FileStat(
                            path,
                            Long.toHexString(Digest.fingerprint(identity.toString())),
                            file.size(),
                            file.lastModifiedTime().toInstant()))
                    : Optional.empty();
        } catch (IOException gone) {
            return Optional.empty();
        }
    }

    /** The same file now, unless another has taken its name. */
    Optional<FileStat> again() {
        return of(path).filter(now -> now.identity.equals(identity));
    }

    boolean isZipped() {
        return path.toString().endsWith(".gz");
    }
}
