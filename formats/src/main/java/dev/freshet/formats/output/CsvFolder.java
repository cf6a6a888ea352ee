package dev.freshet.formats.output;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.Resources;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/**
 * Writes tables to a folder as {@code NAME.csv}. They are drafts in a hidden folder until all are published together,
 * and closing deletes whatever is still hidden. What a killed process leaves there, the next one deletes.
 */
public final class CsvFolder implements AutoCloseable {
    private static final String HIDDEN = ".freshet-batch";

    private static final class Draft {
        final FileChannel file;
        final RowWriter writer;
        long rows;

        Draft(Path path, Schema schema, BiFunction<Schema, OutputStream, RowWriter> writers) throws IOException {
            this.file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            this.writer = writers.apply(schema, Channels.newOutputStream(file));
        }
    }

    private final Path folder;
    private final Path hidden;
    private final Map<String, Draft> drafts = new LinkedHashMap<>();
    private final Resources resources = new Resources();

    /** Makes the folder if it is missing, and starts a draft of each table. */
    public CsvFolder(Path folder, Map<String, Schema> tables, BiFunction<Schema, OutputStream, RowWriter> writers) {
        this.folder = folder;
        this.hidden = folder.resolve(HIDDEN);
        try {
            claim();
            for (Map.Entry<String, Schema> table : tables.entrySet()) {
                if (Files.isDirectory(fileOf(folder, table.getKey()))) {
                    throw new IOException(fileOf(folder, table.getKey()).getFileName() + " is a folder");
                }
                Draft draft = new Draft(fileOf(scratch(), table.getKey()), table.getValue(), writers);
                resources.add(draft.file);
                drafts.put(table.getKey(), draft);
            }
        } catch (IOException e) {
            close();
            throw failure(e);
        }
    }

    public static Path fileOf(Path folder, String table) {
        return folder.resolve(table + ".csv");
    }

    /** A folder for the caller's temporary files, which go when the drafts do. */
    public Path scratch() {
        return hidden.resolve("work");
    }

    /** One thread at a time may write a table. */
    public void write(String table, RowPack rows) {
        Draft draft = draft(table);
        try {
            draft.writer.write(rows);
        } catch (IOException e) {
            throw failure(e);
        }
        draft.rows += rows.size();
    }

    public long rows(String table) {
        return draft(table).rows;
    }

    /** Puts each draft in place of its table's file, once all are on disk. An empty {@code optional} table has none. */
    public synchronized void publish(String optional) {
        try {
            for (Draft draft : drafts.values()) {
                draft.writer.finish();
                draft.file.force(false);
            }
            for (String table : drafts.keySet()) {
                if (table.equals(optional) && rows(table) == 0) {
                    Files.deleteIfExists(fileOf(folder, table));
                } else {
                    Files.move(fileOf(scratch(), table), fileOf(folder, table), StandardCopyOption.ATOMIC_MOVE);
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Any thread may call it, even while others write. It waits for a publication that has begun. */
    @Override
    public synchronized void close() {
        resources.close();
    }

    private void claim() throws IOException {
        Files.createDirectories(hidden);
        FileChannel lock = resources.add(
                FileChannel.open(hidden.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
        if (lock.tryLock() == null) {
            throw new IOException("another batch is writing there");
        }
        resources.add(this::deleteHidden);
        DurableFiles.deleteTree(scratch());
        Files.createDirectory(scratch());
    }

    private void deleteHidden() throws IOException {
        if (Files.exists(scratch())) {
            // Under another name, it gets no new files from threads that are still at work.
            Files.move(scratch(), Files.createTempDirectory(hidden, "discarded").resolve("work"));
        }
        DurableFiles.deleteTree(hidden);
    }

    private Draft draft(String table) {
        return Objects.requireNonNull(drafts.get(table));
    }

    private FreshetException failure(IOException cause) {
        return new FreshetException(
                Fault.ENVIRONMENT,
                "cannot write to " + folder + ": " + Messages.reason(cause) + "; mend that, or choose another folder",
                cause);
    }
}
