package dev.freshet.formats;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Changes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file as a source's changes. A file that cannot be read as a whole fails with a {@link FreshetException};
 * a bad row becomes an unreadable row of its chunk, and the rest is read.
 *
 * <p>One thread at a time may use a reader. Cutting a chunk is cheap, and any thread may parse it: see {@link
 * ReadAhead}. Equal content and settings give equal chunks.
 */
public final class ChangeReader implements AutoCloseable {
    private final String origin;
    private final ReadSettings settings;
    private final Content content;
    private final RecordCutter cutter;
    private final Layout layout;
    private final List<String> notices = new ArrayList<>();

    private ChangeReader(
            String origin, ReadSettings settings, Content content, @Nullable MessageDigest digest, boolean growing)
            throws IOException {
        this.origin = origin;
        this.settings = settings;
        this.content = content;
        this.cutter = new RecordCutter(content.stream(), digest, growing);
        this.layout = Layout.detect(cutter.sample(), content, settings, notice -> notices.add(about(origin, notice)));
        cutter.skipTo(layout.records().start());
    }

    /** Opens the file, finds out how it is written, and checks its header against the source. */
    public static ChangeReader open(Path file, ReadSettings settings) {
        return open(file, settings, null);
    }

    /** As {@link #open(Path, ReadSettings)}; the digest is kept fed with exactly the content before the position. */
    public static ChangeReader open(Path file, ReadSettings settings, @Nullable MessageDigest digest) {
        try {
            return open(file.toString(), Files.newInputStream(file), settings, digest, false);
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    /** Reads a stream as it would a file of that name, and closes it at the end. */
    public static ChangeReader open(String origin, InputStream bytes, ReadSettings settings) {
        return open(origin, bytes, settings, null, false);
    }

    /** Reads a stream that may go on after it has ended. A last record is held back until it is whole. */
    public static ChangeReader follow(String origin, InputStream bytes, ReadSettings settings, MessageDigest digest) {
        return open(origin, bytes, settings, digest, true);
    }

    private static ChangeReader open(
            String origin, InputStream bytes, ReadSettings settings, @Nullable MessageDigest digest, boolean growing) {
        try {
            Content content = Content.open(origin, bytes, settings.format());
            try {
                return new ChangeReader(origin, settings, content, digest, growing);
            } catch (IOException | RuntimeException e) {
                content.close();
                throw e;
            }
        } catch (IOException e) {
            throw unreadable(origin, e);
        } catch (UnusableFileException e) {
            throw new FreshetException(FreshetException.Fault.INPUT, about(origin, e.reason()));
        }
    }

    /** Throws what opening the file would. Damage to gzip data shows only at its end, so this looks for that too. */
    public static void check(Path file, ReadSettings settings) {
        try (ChangeReader reader = open(file, settings)) {
            reader.content.verify();
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    /** What the user should hear about the file, such as columns that are ignored. Each is one line. */
    public List<String> notices() {
        return List.copyOf(notices);
    }

    /** Whether records end with line ends, rather than where their sizes say. */
    public boolean readsLines() {
        return layout.records().scanner().findsLines();
    }

    /** Says that a followed stream grows no more, so that its last record needs no line end. */
    public void finish() {
        cutter.finish();
    }

    /** Whether, when there is no next chunk, a followed stream has the beginning of a record. */
    public boolean hasUnfinishedRecord() {
        return cutter.holdsBytes();
    }

    /** Where the next chunk starts. */
    public Position position() {
        return cutter.position();
    }

    /** How much of the file, as it lies on disk, has been read. For showing progress. */
    public long fileBytesRead() {
        return content.fileBytesRead();
    }

    /** Moves on to where an earlier reader stood. False if that is behind this one, or past the end. */
    public boolean skipTo(Position position) {
        try {
            return cutter.skipTo(position);
        } catch (IOException e) {
            throw unreadable(origin, e);
        }
    }

    /** The next records, not yet parsed; null at the end. A last line with no line end is a chunk of its own. */
    public @Nullable Chunk nextChunk() {
        return nextChunk(settings.chunkRows());
    }

    /** As {@link #nextChunk()}, with at most so many records. */
    public @Nullable Chunk nextChunk(int maxRecords) {
        try {
            Records records = cutter.cut(
                    layout.records().scanner(), Math.min(maxRecords, settings.chunkRows()), settings.chunkBytes());
            return records == null ? null : new Chunk(origin, settings, layout, records);
        } catch (IOException e) {
            throw unreadable(origin, e);
        } catch (UnusableFileException e) {
            throw new FreshetException(
                    FreshetException.Fault.INPUT,
                    about(origin, "record " + position().line() + ": " + e.reason()));
        }
    }

    /** The next chunk's changes, which may be none; null at the end. */
    public @Nullable Changes next() {
        Chunk chunk = nextChunk();
        return chunk == null ? null : chunk.parse();
    }

    @Override
    public void close() {
        try {
            content.close();
        } catch (IOException e) {
            throw unreadable(origin, e);
        }
    }

    private static FreshetException unreadable(String origin, IOException failure) {
        String reason = failure instanceof EOFException || failure instanceof ZipException
                ? "its gzip data is damaged or cut short; get a whole copy"
                : Messages.reason(failure);
        return new FreshetException(FreshetException.Fault.INPUT, "cannot read " + about(origin, reason), failure);
    }

    private static String about(String origin, String message) {
        return Messages.printable(origin) + ": " + message;
    }
}
