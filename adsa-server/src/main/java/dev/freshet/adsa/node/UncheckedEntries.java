package dev.freshet.adsa.node;

import dev.freshet.adsa.log.EntryReader;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.formats.output.ResultWriter;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Changes;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The entries that the log has taken while the warehouse could not be asked whether it fits this data folder. The file
 * {@code unchecked} says where they begin, and stays until that check has passed.
 *
 * <p>The check holds the warehouse against the log as it was before these entries, so they cannot make an older copy of
 * the folder pass for the current one. If it fails they stay in the log, and they are also written out as CSV files, since
 * the remedy may be another data folder.
 *
 * <pre>
 * unchecked = version (1 byte), the last position before them (8), checksum
 * </pre>
 */
final class UncheckedEntries {
    private static final int VERSION = 1;
    private static final Field OP = new Field("_op", Type.TEXT, false);

    private final Path folder;
    private final Path file;
    private final Path copies;
    private final StagingLog log;

    UncheckedEntries(Path dataFolder, StagingLog log) {
        this.folder = dataFolder;
        this.file = dataFolder.resolve("unchecked");
        this.copies = dataFolder.resolve("unloaded");
        this.log = log;
    }

    /** Call it before the log takes a row without the warehouse. */
    void begin() {
        try {
            if (!exist()) {
                DurableFiles.writeChecked(
                        file, new ByteWriter().writeByte(VERSION).writeLong(log.lastPosition()));
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    boolean exist() {
        return Files.exists(file);
    }

    /** The last position that is not one of them. */
    long checkedLogEnd() {
        try {
            return exist()
                    ? DurableFiles.readChecked(file, VERSION, "the mark of unchecked entries")
                            .readLong()
                    : log.lastPosition();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** The check has passed, so they are entries like any others. Call it before one is loaded. */
    void end() {
        try {
            if (exist()) {
                DurableFiles.deleteTree(copies);
                Files.delete(file);
                DurableFiles.syncFolder(folder);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** The check has failed. Returns its refusal, which also tells where the rows are if there are any. */
    FreshetException setAside(FreshetException refusal) {
        long last = log.pause(true);
        long first = checkedLogEnd() + 1;
        if (last < first) {
            return refusal;
        }
        String way;
        try {
            writeCopies(first, last);
            way = "; to go on with another data folder, send it the copies in " + copies
                    + ", but for rows that an agent or a file gives again";
        } catch (IOException e) {
            way = ", so keep it; copies could not be written to " + copies + ": " + Messages.reason(e);
        }
        return new FreshetException(
                refusal.fault(),
                refusal.getMessage()
                        + ". The rows that were taken while the warehouse was away are still in this folder's log"
                        + way,
                refusal);
    }

    /** A source's rows go to one file for as long as they have the same columns. The names sort in the order of the log. */
    private void writeCopies(long first, long last) throws IOException {
        DurableFiles.deleteTree(copies);
        DurableFiles.createFolder(copies);
        Map<String, CsvCopy> open = new HashMap<>();
        int files = 0;
        try (EntryReader entries = log.entriesAfter(first - 1)) {
            while (entries.nextPosition() <= last) {
                for (Changes changes : Objects.requireNonNull(entries.poll()).changes()) {
                    for (RowPack rows : withOps(changes)) {
                        CsvCopy copy = open.get(changes.source());
                        if (copy == null || !copy.columns().equals(rows.schema())) {
                            if (copy != null) {
                                copy.close();
                            }
                            copy = CsvCopy.create(
                                    copies.resolve(
                                            String.format(Locale.ROOT, "%s-%06d.csv", changes.source(), ++files)),
                                    rows.schema());
                            open.put(changes.source(), copy);
                        }
                        copy.writer().write(rows);
                    }
                }
            }
        } finally {
            for (CsvCopy copy : open.values()) {
                copy.close();
            }
        }
    }

    /** A file cannot mark one value as unchanged, so rows that differ in that are given one by one. */
    private static List<RowPack> withOps(Changes changes) {
        if (changes.rows().size() > 1 && !changes.unchanged().isUniform()) {
            return IntStream.range(0, changes.rows().size())
                    .mapToObj(row -> withOps(changes.select(new int[] {row})))
                    .flatMap(List::stream)
                    .toList();
        }
        PackBuilder ops = new PackBuilder(new Schema(List.of(OP)));
        IntStream.range(0, changes.rows().size())
                .forEach(row -> ops.add(changes.op(row).toString()));
        RowPack given = changes.givenColumns();
        Schema schema = new Schema(
                Stream.concat(Stream.of(OP), given.schema().fields().stream()).toList());
        List<Column> columns = Stream.concat(
                        Stream.of(ops.build().column(0)),
                        given.schema().names().stream().map(given::column))
                .toList();
        return given.isEmpty() ? List.of() : List.of(given.withColumns(schema, columns));
    }

    private FreshetException failure(IOException e) {
        return new FreshetException(Fault.ENVIRONMENT, file + ": " + Messages.reason(e), e);
    }

    private record CsvCopy(Schema columns, OutputStream out, ResultWriter writer) {
        static CsvCopy create(Path file, Schema columns) throws IOException {
            OutputStream out = Files.newOutputStream(file);
            return new CsvCopy(columns, out, ResultWriter.csv(columns, out));
        }

        void close() throws IOException {
            try (out) {
                writer.finish();
            }
        }
    }
}
