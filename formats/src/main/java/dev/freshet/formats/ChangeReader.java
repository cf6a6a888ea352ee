package dev.freshet.formats;

import dev.freshet.formats.OpenedFile.Opener;
import dev.freshet.formats.delimited.CsvLayout;
import dev.freshet.formats.input.FilePosition;
import dev.freshet.formats.input.FileSample;
import dev.freshet.formats.input.RecordAudit;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.RecordCutter;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.parquet.ParquetFile;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Changes;
import dev.freshet.records.spec.FileFormat;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file as a source's changes. A file that cannot be read as a whole fails with a {@link FreshetException};
 * a bad row becomes an unreadable row of its chunk, and the rest is read.
 *
 * <p>A file's last row may show that it needs a setting. So a reader {@linkplain RecordAudit audits} records as it cuts them,
 * and whoever cannot take rows back calls {@link #check} first.
 *
 * <p>One thread at a time may use a reader. Cutting a chunk is cheap, and any thread may parse it: see {@link
 * ReadAhead}. Equal content and settings give equal chunks.
 */
public final class ChangeReader implements AutoCloseable {
    private final String origin;
    private final ReadSettings settings;
    private final OpenedFile file;
    private final RecordCutter cutter;
    private final FileSample sample;
    private final FileLayout layout;
    private final List<String> notices = new ArrayList<>();
    private List<RecordAudit> audits = List.of();
    private RecordAudit.Rereading rereading = action -> {};

    private ChangeReader(
            String origin, ReadSettings settings, OpenedFile file, @Nullable MessageDigest digest, boolean growing)
            throws IOException {
        this.origin = origin;
        this.settings = settings;
        this.file = file;
        this.cutter = new RecordCutter(file.records(), digest, growing && !file.isParquet());
        this.sample = cutter.sample(settings.format().fixed() == null);
        this.layout = file.detectLayout(sample, settings, notice -> notices.add(about(origin, notice)));
        cutter.skipInSample(layout.records().start());
    }

    /** Opens the file, finds out how it is written, and checks its header against the source. */
    public static ChangeReader open(Path file, ReadSettings settings) {
        return audited(file.toString(), opener(file, settings), settings);
    }

    /** Reads bytes as it would a file of that name. */
    public static ChangeReader open(String origin, byte[] bytes, ReadSettings settings) {
        return audited(
                origin,
                () -> OpenedFile.open(
                        origin,
                        () -> new ByteArrayInputStream(bytes),
                        () -> ParquetFile.open(bytes),
                        settings.format()),
                settings);
    }

    /** Opens a file that has passed its {@link #check}. The digest is kept fed with the content before the position. */
    public static ChangeReader open(Path file, ReadSettings settings, @Nullable MessageDigest digest) {
        return open(file.toString(), opener(file, settings), settings, digest, false);
    }

    /**
     * Reads a file's stream, which may go on after it has ended. A last record is held back until it is whole. Parquet
     * is read from the file itself.
     */
    public static ChangeReader follow(
            String origin, Path file, InputStream bytes, ReadSettings settings, MessageDigest digest) {
        return open(
                origin,
                () -> OpenedFile.open(origin, () -> bytes, () -> ParquetFile.open(file), settings.format()),
                settings,
                digest,
                true);
    }

    /** Throws whatever reading the whole file would. Returns the format, with the dialect that the file has shown. */
    public static FileFormat check(Path file, ReadSettings settings) {
        try (ChangeReader reader = open(file, settings)) {
            if (!(reader.layout.records() instanceof CsvLayout)) {
                return reader.checkRest();
            } else if (reader.passesAtGlance()) {
                return reader.layout.format();
            }
        }
        try (ChangeReader reader = open(file, settings)) {
            return reader.checkRest();
        }
    }

    /** Reads delimited text on to its end, or to the first lines that need a closer look. */
    private boolean passesAtGlance() {
        RecordScanner scanner = RecordScanner.ofManyLines(sample.lineEnd());
        RecordBatch lines = cut(scanner, 1, 0);
        RecordBatch next = lines == null ? null : cut(scanner, 1, 0);
        while (lines != null) {
            RecordBatch after = next == null ? null : cut(scanner, 1, 0);
            for (RecordAudit audit : audits) {
                if (!audit.passesAtGlance(lines, after == null)) {
                    return false;
                }
            }
            lines = next;
            next = after;
        }
        return true;
    }

    private FileFormat checkRest() {
        verifyParquet();
        while (!isWhole() && nextChunk() != null) {
            // Cutting a chunk audits it.
        }
        return layout.format();
    }

    private static Opener<OpenedFile> opener(Path file, ReadSettings settings) {
        return () -> OpenedFile.open(file, settings.format());
    }

    private static ChangeReader audited(String origin, Opener<OpenedFile> opener, ReadSettings settings) {
        ChangeReader reader = open(origin, opener, settings, null, false);
        reader.audits = reader.layout.audits().get();
        reader.rereading = action -> {
            try (ChangeReader again = open(origin, opener, settings, null, false)) {
                for (RecordChunk chunk = again.nextChunk(); chunk != null; chunk = again.nextChunk()) {
                    action.accept(chunk.records());
                }
            }
        };
        return reader;
    }

    private static ChangeReader open(
            String origin,
            Opener<OpenedFile> opener,
            ReadSettings settings,
            @Nullable MessageDigest digest,
            boolean growing) {
        try {
            OpenedFile file = opener.open();
            try {
                return new ChangeReader(origin, settings, file, digest, growing);
            } catch (IOException | RuntimeException e) {
                file.close();
                throw e;
            }
        } catch (IOException e) {
            throw unreadable(origin, e);
        } catch (UnusableFileException e) {
            throw unusable(origin, "", e);
        }
    }

    /** Audits the start of a followed stream, which is all that there is to go by before its first row is sent. */
    public void checkStart() {
        verifyParquet();
        RecordBatch first =
                sample.records(layout.records().scanner(), layout.records().start());
        try {
            for (RecordAudit audit : layout.audits().get()) {
                audit.inspect(first);
                audit.finish(action -> action.accept(first));
            }
        } catch (UnusableFileException e) {
            throw unusable(origin, "", e);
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

    /** Whether the file is of a kind that is complete once it can be opened, and never grows. */
    public boolean isWhole() {
        return file.isParquet();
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
    public FilePosition position() {
        return cutter.position();
    }

    /** How much of the file, as it lies on disk, has been read. For showing progress. */
    public long fileBytesRead() {
        return file.fileBytesRead();
    }

    /** Moves on to where an earlier reader stood. False if that is behind this one, or past the end. */
    public boolean skipTo(FilePosition position) {
        try {
            return cutter.skipTo(position);
        } catch (IOException e) {
            throw unreadable(origin, e);
        } catch (UnusableFileException e) {
            throw unusable(origin, "", e);
        }
    }

    /** The next records, not yet parsed; null at the end. A last line with no line end is a chunk of its own. */
    public @Nullable RecordChunk nextChunk() {
        return nextChunk(settings.chunkRows());
    }

    /** As {@link #nextChunk()}, with at most so many records. */
    public @Nullable RecordChunk nextChunk(int maxRecords) {
        RecordBatch records = cut(
                layout.records().scanner(),
                Math.min(maxRecords, settings.chunkRows()),
                file.isParquet() ? 0 : settings.format().dialect().footerRows());
        try {
            if (records == null) {
                audits.forEach(audit -> audit.finish(rereading));
                audits = List.of();
                return null;
            }
            audits.forEach(audit -> audit.inspect(records));
        } catch (UnusableFileException e) {
            throw unusable(origin, "", e);
        }
        return new RecordChunk(origin, settings, layout, records);
    }

    /** The next chunk's changes, which may be none; null at the end. */
    public @Nullable Changes next() {
        RecordChunk chunk = nextChunk();
        return chunk == null ? null : chunk.parse();
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw unreadable(origin, e);
        }
    }

    private void verifyParquet() {
        try {
            Optional.ofNullable(file.parquet()).ifPresent(ParquetFile::verify);
        } catch (UnusableFileException e) {
            throw unusable(origin, "", e);
        }
    }

    private @Nullable RecordBatch cut(RecordScanner scanner, int maxRecords, int footerRows) {
        try {
            return cutter.cut(scanner, maxRecords, settings.chunkBytes(), footerRows);
        } catch (IOException e) {
            throw unreadable(origin, e);
        } catch (UnusableFileException e) {
            throw unusable(
                    origin,
                    file.isParquet()
                            ? ""
                            : (readsLines() ? "after line " : "record ")
                                    + position().line() + ": ",
                    e);
        }
    }

    private static FreshetException unusable(String origin, String place, UnusableFileException cause) {
        return new FreshetException(FreshetException.Fault.INPUT, about(origin, place + cause.reason()), cause);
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
