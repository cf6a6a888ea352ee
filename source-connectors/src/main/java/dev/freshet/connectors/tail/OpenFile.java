package dev.freshet.connectors.tail;

import dev.freshet.connectors.file.UndecodedPrefix;
import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.ReadSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.Resources;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.spec.FileFormat;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;

/** A reader of a growing file, which knows the hash of all that it has read. */
final class OpenFile implements AutoCloseable {
    private static final int HASH_BYTES = 16;

    /** How a file's content compares with a mark. */
    enum Likeness {
        /** It starts with all that was sent. The reader stands at the end of that. */
        CONTINUES,
        /** It has the same first record, and ends before the mark. */
        SHORTER,
        OTHER
    }

    private final MessageDigest digest = Digest.sha256();
    private final Path path;
    private final GuardedStream bytes;
    private final FileFormat format;
    private final ChangeReader reader;

    private OpenFile(FileStat file, GuardedStream bytes, Path writtenAs, ReadSettings settings) {
        if (file.again().isEmpty()) {
            throw new FileMovedException();
        }
        this.path = file.path();
        this.bytes = bytes;
        this.format = settings.format();
        this.reader = ChangeReader.follow(writtenAs.toString(), path, bytes, settings, digest);
    }

    /** Reads no further than the size in the stat. The name that it was written under tells its syntax. */
    static OpenFile open(FileStat file, Path writtenAs, ReadSettings settings) {
        return Resources.open(opened -> {
            try {
                return new OpenFile(file, opened.add(new GuardedStream(file.path(), file.size())), writtenAs, settings);
            } catch (NoSuchFileException e) {
                throw new FileMovedException();
            } catch (IOException e) {
                throw unreadable(file.path(), e);
            }
        });
    }

    ChangeReader reader() {
        return reader;
    }

    void allow(long size) {
        bytes.allow(size);
    }

    boolean isIntact() {
        try {
            return bytes.isIntact();
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    /** For a file that was just opened. */
    Likeness compareWith(ContentMark mark) {
        if (!reader.skipTo(mark.head().end()) || !hasRead(mark.head())) {
            return Likeness.OTHER;
        } else if (mark.sent().equals(mark.head())) {
            return Likeness.CONTINUES;
        } else if (reader.position().offset() < mark.sent().end().offset()
                && !reader.skipTo(mark.sent().end())) {
            return Likeness.SHORTER;
        }
        return hasRead(mark.sent()) ? Likeness.CONTINUES : Likeness.OTHER;
    }

    ContentMark.Prefix soFar() {
        return new ContentMark.Prefix(reader.position(), hash(digest));
    }

    /** Whether the reader stands after this prefix, or does once it has moved to the end of an {@link UndecodedPrefix}. */
    private boolean hasRead(ContentMark.Prefix prefix) {
        return soFar().equals(prefix)
                || UndecodedPrefix.of(path, format, prefix.end())
                        .filter(undecoded -> hash(undecoded.digest()).equals(prefix.hash()))
                        .map(undecoded -> reader.skipTo(undecoded.end()))
                        .orElse(false);
    }

    private static String hash(MessageDigest content) {
        return HexFormat.of().formatHex(Digest.copyOf(content).digest(), 0, HASH_BYTES);
    }

    @Override
    public void close() {
        reader.close();
    }

    private static FreshetException unreadable(Path path, IOException cause) {
        return new FreshetException(Fault.INPUT, "cannot read " + path + ": " + Messages.reason(cause), cause);
    }
}
