package dev.freshet.connectors.resend;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.log.PrivateFiles;
import dev.freshet.records.type.Schema;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * Keeps the lists of {@link SentRows}, a file for each. They are never synced: the cursor has each one's checksum, and a
 * list that is lost only makes a changed file be refused.
 *
 * <pre>
 * list = size of the head (4), head, entries (8 each)
 * head = version (1), the schema of the columns that count
 * </pre>
 */
record FingerprintFolder(Path path) {
    /** Reads or writes lists. */
    interface Work<T> {
        T run() throws IOException;
    }

    private static final int VERSION = 1;
    private static final String SUFFIX = ".rows";
    private static final int MAX_HEAD_BYTES = 1 << 20;
    private static final int BUFFER_BYTES = 64 << 10;

    private static final long MAX_BYTES = 1L << 30;
    private static final int MAX_LISTS = 10_000;
    /** Trimming looks at every list, so it follows only a long list and about one in so many short ones. */
    private static final int TRIM_INTERVAL = 64;

    Writer create(Schema columns) throws IOException {
        PrivateFiles.createFolder(path.toAbsolutePath().resolve("..").normalize());
        Files.createDirectories(path);
        ByteWriter head = new ByteWriter().writeInt(0).writeByte(VERSION);
        columns.write(head);
        LittleEndian.putInt(head.array(), 0, head.size() - Integer.BYTES);
        SentRows empty = new SentRows(ThreadLocalRandom.current().nextLong() >>> 1, 0, 0, 0);
        Files.write(file(empty), head.toByteArray(), CREATE_NEW);
        return append(empty);
    }

    /** Goes on after the entries that count. */
    Writer append(SentRows list) throws IOException {
        try (Reader whole = read(list, list.count())) {
            FileChannel file = FileChannel.open(file(list), WRITE);
            return new Writer(list, whole.columns, file, whole.offset);
        }
    }

    Reader read(SentRows list, long first) throws IOException {
        FileChannel file = FileChannel.open(file(list), READ);
        try {
            return new Reader(list, file, first);
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** The columns that a list was made from; empty if it is missing or damaged. */
    Optional<Schema> verify(SentRows list) {
        try (Reader entries = read(list, 0)) {
            long checksum = 0;
            for (long index = 0; entries.hasNext(); index++) {
                checksum += SentRows.weight(entries.next(), index);
            }
            return checksum == list.checksum() ? Optional.of(entries.columns) : Optional.empty();
        } catch (IOException lost) {
            return Optional.empty();
        }
    }

    void delete(SentRows list) throws IOException {
        Files.deleteIfExists(file(list));
    }

    /** Deletes the oldest lists that are over either limit. The newest stays, however long it is. */
    void trim(long maxBytes, int maxLists) throws IOException {
        record Stored(Path file, long bytes, long writtenMillis) {}
        List<Stored> lists;
        try (Stream<Path> files = Files.list(path)) {
            lists = files.map(Path::toFile)
                    .filter(file -> file.getName().endsWith(SUFFIX))
                    .map(file -> new Stored(file.toPath(), file.length(), file.lastModified()))
                    .sorted(Comparator.comparingLong(Stored::writtenMillis).reversed())
                    .toList();
        }
        long bytes = 0;
        for (int age = 0; age < lists.size(); age++) {
            bytes += lists.get(age).bytes();
            if (age > 0 && (bytes > maxBytes || age >= maxLists)) {
                Files.deleteIfExists(lists.get(age).file());
            }
        }
    }

    /** Trims now and then. It is called once a file is sent, and so never takes a list that is being compared. */
    void tidyAfter(SentRows written) throws IOException {
        if (written.count() * Long.BYTES > MAX_BYTES / TRIM_INTERVAL
                || ThreadLocalRandom.current().nextInt(TRIM_INTERVAL) == 0) {
            trim(MAX_BYTES, MAX_LISTS);
        }
    }

    <T> T attempt(Work<T> work) {
        try {
            return work.run();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    FreshetException failure(IOException cause) {
        return new FreshetException(
                FreshetException.Fault.ENVIRONMENT,
                "cannot compare a changed file's rows in " + path + ": " + Messages.reason(cause),
                cause);
    }

    Path file(SentRows list) {
        return path.resolve(HexFormat.of().toHexDigits(list.id()) + SUFFIX);
    }

    private static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Adds entries to a list. */
    static final class Writer implements Closeable {
        final Schema columns;

        private final long id;
        private final FileChannel file;
        private final ByteBuffer buffer = buffer(BUFFER_BYTES);
        private long offset;
        private long count;
        private long checksum;

        private Writer(SentRows list, Schema columns, FileChannel file, long offset) {
            this.id = list.id();
            this.count = list.count();
            this.checksum = list.checksum();
            this.columns = columns;
            this.file = file;
            this.offset = offset;
        }

        void add(long entry) throws IOException {
            if (!buffer.hasRemaining()) {
                flush();
            }
            buffer.putLong(entry);
            checksum += SentRows.weight(entry, count++);
        }

        /** The list so far, which outlasts the death of this process. */
        SentRows flush() throws IOException {
            buffer.flip();
            while (buffer.hasRemaining()) {
                offset += file.write(buffer, offset);
            }
            buffer.clear();
            return new SentRows(id, count, checksum, count);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    /** Goes through the entries of a list. */
    static final class Reader implements Closeable {
        private final FileChannel file;
        private final Schema columns;
        private final long count;
        private final ByteBuffer buffer = buffer(BUFFER_BYTES).limit(0);
        private long offset;
        private long index;

        private Reader(SentRows list, FileChannel file, long first) throws IOException {
            this.file = file;
            this.count = list.count();
            this.index = first;
            int headBytes = fill(buffer(Integer.BYTES)).getInt();
            if (headBytes < 0
                    || headBytes > MAX_HEAD_BYTES
                    || (file.size() - offset - headBytes) / Long.BYTES < count) {
                throw new EOFException("a list of sent rows is cut short");
            }
            ByteReader head = new ByteReader(fill(buffer(headBytes)).array());
            try {
                head.readVersion(VERSION, "a list of sent rows");
                this.columns = Schema.read(head);
            } catch (FreshetException e) {
                throw new IOException(e.getMessage(), e);
            }
            offset += first * Long.BYTES;
        }

        /** That of the next entry. */
        long index() {
            return index;
        }

        boolean hasNext() {
            return index < count;
        }

        long next() throws IOException {
            if (!buffer.hasRemaining()) {
                fill(buffer.clear().limit((int) Math.min(BUFFER_BYTES, (count - index) * Long.BYTES)));
            }
            index++;
            return buffer.getLong();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }

        private ByteBuffer fill(ByteBuffer bytes) throws IOException {
            while (bytes.hasRemaining()) {
                int read = file.read(bytes, offset);
                if (read < 0) {
                    throw new EOFException("a list of sent rows is cut short");
                }
                offset += read;
            }
            return bytes.flip();
        }
    }
}
