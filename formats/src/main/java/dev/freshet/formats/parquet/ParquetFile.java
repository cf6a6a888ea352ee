package dev.freshet.formats.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.records.Messages;
import dev.freshet.records.Resources;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open Parquet file. What is wrong with it is thrown as an {@link UnusableFileException}. For one thread. */
public final class ParquetFile implements AutoCloseable {
    private static final String MAGIC = "PAR1";
    private static final String ENCRYPTED_MAGIC = "PARE";
    /** The magic at each end, and the footer's length. */
    private static final int LEAST_BYTES = 12;

    private static final int VERIFYING_THREADS = 4;

    private static final String TOO_LARGE =
            "its pages or values are too large to decode; export it with smaller row groups,"
                    + " or allow more memory, as with JAVA_OPTS=-Xmx4g";

    private record ColumnChunk(String column, long start, long length) {}

    private final Resources resources;
    private final Path file;
    private final List<?> version;
    private final long size;
    private final DuckSession duck;
    private final String path;
    private final RowQuery query;
    private final long rowCount;
    private @Nullable RecordStream records;

    private ParquetFile(Path file, Resources resources) throws IOException, SQLException {
        this.resources = resources;
        this.file = file;
        this.version = versionOf(file);
        this.size = Files.size(file);
        this.duck = resources.add(new DuckSession(1));
        this.path = duck.pathLiteral(file);
        this.query = new RowQuery(SchemaNode.readRoot(duck, path), path);
        this.rowCount = duck.list("SELECT count(*) FROM read_parquet(" + path + ")", row -> row.getLong(1))
                .get(0);
    }

    public static ParquetFile open(Path file) throws IOException {
        return open(file, new Resources());
    }

    /** DuckDB reads only files, so the bytes lie in a temporary one until this is closed. */
    public static ParquetFile open(byte[] bytes) throws IOException {
        Resources resources = new Resources();
        Path copy = Files.createTempFile("freshet-", ".parquet");
        resources.add(() -> Files.deleteIfExists(copy));
        try {
            Files.write(copy, bytes, StandardOpenOption.WRITE);
        } catch (IOException e) {
            resources.close();
            throw e;
        }
        return open(copy, resources);
    }

    public List<ParquetColumn> columns() {
        return query.columns();
    }

    /** Its rows, for a {@link ParquetLayout}. Call it once. */
    public InputStream records() throws IOException {
        verifyChecksums();
        try {
            records = new RecordStream(columns(), duck.stream(query.valuesWithJoinedTexts()), this::requireAllRows);
        } catch (SQLException e) {
            throw unreadable(e);
        }
        if (!versionOf(file).equals(version)) {
            // DuckDB opens it by name for each statement, so the columns may be those of another file.
            throw new UnusableFileException("it was replaced while it was being read; send it again");
        }
        return records;
    }

    /** Decodes the whole file, and so throws whatever reading it would. The stream of records is not disturbed. */
    public void verify() {
        try {
            decodeAll(Math.min(VERIFYING_THREADS, Runtime.getRuntime().availableProcessors()));
        } catch (SQLException together) {
            // Reading takes one thread, which may fit in memory where several do not.
            try {
                decodeAll(1);
            } catch (SQLException alone) {
                throw unreadable(alone);
            }
        }
    }

    /** An estimate, from the share of the rows that were read. */
    public long bytesRead() {
        return records == null || rowCount == 0 ? size : Math.round(size * ((double) records.rowsRead() / rowCount));
    }

    @Override
    public void close() {
        resources.close();
    }

    private static ParquetFile open(Path file, Resources resources) throws IOException {
        boolean opened = false;
        try {
            requireWhole(file);
            ParquetFile parquet = new ParquetFile(file, resources);
            opened = true;
            return parquet;
        } catch (SQLException e) {
            throw unreadable(e);
        } catch (NoClassDefFoundError e) {
            throw new UnusableFileException("it is Parquet, which is read with DuckDB, and a Flink job has none;"
                    + " pass it to the gateway with \"freshet send\", or convert it to CSV or JSON");
        } finally {
            if (!opened) {
                resources.close();
            }
        }
    }

    private static void requireWhole(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new UnusableFileException("Parquet is read from its end, which a pipe cannot be; save it to a file");
        }
        try (FileChannel channel = FileChannel.open(file)) {
            long size = channel.size();
            String first = magicAt(channel, 0);
            if (first.equals(ENCRYPTED_MAGIC)) {
                throw new UnusableFileException("it is encrypted; export it without encryption");
            } else if (size >= MAGIC.length() && !first.equals(MAGIC)) {
                throw new UnusableFileException("it is not Parquet; if it is zipped, unzip it, and else rename it");
            } else if (size < LEAST_BYTES
                    || !magicAt(channel, size - MAGIC.length()).equals(MAGIC)) {
                throw new UnfinishedFileException();
            }
        }
    }

    private static String magicAt(FileChannel channel, long offset) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(MAGIC.length());
        channel.read(bytes, offset);
        return new String(bytes.array(), ISO_8859_1);
    }

    private static List<?> versionOf(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return Arrays.asList(attributes.fileKey(), attributes.size(), attributes.lastModifiedTime());
    }

    private void verifyChecksums() throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            PageChecksums pages = new PageChecksums(channel);
            // Some writers give 0 for the place of a dictionary that is not there.
            String sql = "SELECT path_in_schema, least(nullif(dictionary_page_offset, 0), nullif(data_page_offset, 0)),"
                    + " total_compressed_size FROM parquet_metadata(" + path + ") WHERE num_values > 0";
            for (ColumnChunk chunk :
                    duck.list(sql, row -> new ColumnChunk(row.getString(1), row.getLong(2), row.getLong(3)))) {
                if (chunk.start < 0 || !pages.areIntact(chunk.start, chunk.length)) {
                    throw damaged("a page of column " + Messages.quote(chunk.column) + " fails its checksum");
                }
            }
        } catch (EOFException e) {
            throw damaged("a page runs past its end");
        } catch (SQLException e) {
            throw unreadable(e);
        }
    }

    private void decodeAll(int threads) throws SQLException {
        try (DuckSession other = new DuckSession(threads)) {
            String sql = "SELECT count(*), bit_xor(hash(*COLUMNS(*))) FROM (" + query.values() + ")";
            long decoded = other.list(sql, row -> row.getLong(1)).get(0);
            if (decoded != rowCount) {
                throw damaged("it has " + decoded + " of its " + rowCount + " rows");
            }
        }
    }

    private void requireAllRows(long rowsRead) {
        if (rowsRead != rowCount) {
            // Only so does DuckDB tell why it stopped.
            verify();
            throw new UnusableFileException("reading stopped after row " + rowsRead + " of " + rowCount
                    + "; either it was changed meanwhile, or " + TOO_LARGE);
        }
    }

    private static UnusableFileException unreadable(SQLException failure) {
        String reason = DuckSession.reason(failure);
        return reason.contains("Out of Memory") ? new UnusableFileException(TOO_LARGE) : damaged(reason);
    }

    private static UnusableFileException damaged(String finding) {
        return new UnusableFileException("it is damaged (" + finding + "); get a whole copy");
    }
}
