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

/**
 * Writes tables to a folder as {@code NAME.EXTENSION}. They are drafts in a hidden folder until all are published together,
 * and closing deletes whatever is still hidden. What a killed process leaves there, the next one deletes.
 */
public final class TableFolder implements AutoCloseable {
    /** Starts a table's file. Temporary files may go under {@code scratch}. */
    public interface WriterFactory {
        ResultWriter open(Schema schema, OutputStream out, Path scratch) throws IOException;
    }

    /** How the tables are written. */
    public record Format(String extension, WriterFactory writers) {
        public Path fileOf(Path folder, String table) {
            return folder.resolve(table + "." + extension);
        }
    }

    private static final String HIDDEN = ".freshet-batch";

    private static final class Draft {
        final FileChannel file;
        final ResultWriter writer;
        long rows;

        Draft(FileChannel file, ResultWriter writer) {
            this.file = file;
            this.writer = writer;
        }
    }

    private final Path folder;
    private final Path hidden;
    private final Format format;
    private final Map<String, Draft> drafts = new LinkedHashMap<>();
    private final Resources resources = new Resources();
    private boolean closed;

    /** Makes the folder if it is missing, and starts a draft of each table. */
    public TableFolder(Path folder, Map<String, Schema> tables, Format format) {
        this.format = format;
        this.folder = folder;
        this.hidden = folder.resolve(HIDDEN);
        try {
            claim();
            for (Map.Entry<String, Schema> table : tables.entrySet()) {
                if (Files.isDirectory(format.fileOf(folder, table.getKey()))) {
                    throw new IOException(format.fileOf(folder, table.getKey()).getFileName() + " is a folder");
                }
                FileChannel file = resources.add(FileChannel.open(
                        format.fileOf(scratch(), table.getKey()),
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.WRITE));
                ResultWriter writer =
                        format.writers().open(table.getValue(), Channels.newOutputStream(file), scratch());
                drafts.put(table.getKey(), new Draft(file, resources.add(writer)));
            }
        } catch (IOException e) {
            close();
            throw failure(e);
        }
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
    public void publish(String optional) {
        try {
            for (Draft draft : drafts.values()) {
                draft.writer.finish();
                draft.file.force(false);
            }
            moveDrafts(optional);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Any thread may call it, even while others write. Once one draft has been moved, it waits for the rest. */
    @Override
    public synchronized void close() {
        closed = true;
        resources.close();
    }

    private synchronized void moveDrafts(String optional) throws IOException {
        if (closed) {
            throw new IOException("the batch was stopped");
        }
        for (String table : drafts.keySet()) {
            Path target = format.fileOf(folder, table);
            if (table.equals(optional) && rows(table) == 0) {
                Files.deleteIfExists(target);
            } else {
                Files.move(format.fileOf(scratch(), table), target, StandardCopyOption.ATOMIC_MOVE);
            }
        }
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
