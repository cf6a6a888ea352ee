package dev.freshet.formats.parquet;

import static java.util.stream.Collectors.joining;

import dev.freshet.formats.output.ResultWriter;
import dev.freshet.records.Resources;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Rows as Parquet. They wait on disk as CSV, which holds every value exactly, and DuckDB converts that at the end. So a
 * batch with many tables needs DuckDB's memory for only one at a time.
 */
public final class ParquetWriter implements ResultWriter {
    private static final int LEAST_LINE_BYTES = 1 << 20;
    /** More than any number or time takes, with its delimiter. */
    private static final int FIELD_BYTES = 64;

    private final Schema schema;
    private final OutputStream out;
    private final Resources resources = new Resources();
    private final Path csvFile;
    private final Path parquetFile;
    private final ResultWriter csv;
    private long rowCount;
    private long lineBytes = LEAST_LINE_BYTES;

    /** Its temporary files lie in a folder of their own under {@code scratch}, until it is closed. */
    public ParquetWriter(Schema schema, OutputStream out, Path scratch) throws IOException {
        Path folder = Files.createTempDirectory(scratch, "freshet-parquet").toAbsolutePath();
        resources.add(() -> DurableFiles.deleteTree(folder));
        this.schema = schema;
        this.out = out;
        this.csvFile = folder.resolve("rows.csv");
        this.parquetFile = folder.resolve("rows.parquet");
        // A signal ends the process without closing anything.
        for (Path path : new Path[] {folder, csvFile, parquetFile}) {
            path.toFile().deleteOnExit();
        }
        this.csv = ResultWriter.csv(schema, resources.add(Files.newOutputStream(csvFile)));
    }

    @Override
    public void write(RowPack rows) throws IOException {
        csv.write(rows);
        rowCount += rows.size();
        lineBytes = Math.max(lineBytes, longestLine(rows));
    }

    @Override
    public void finish() throws IOException {
        csv.finish();
        try (DuckSession duck = new DuckSession(1)) {
            // Only so can row groups be limited in bytes. One thread keeps the order all the same.
            duck.execute("SET preserve_insertion_order = false");
            long written = duck.update("COPY (" + select(duck.pathLiteral(csvFile)) + ") TO "
                    + DuckSession.literal(parquetFile.toString()) + " (FORMAT parquet, ROW_GROUP_SIZE_BYTES '64MiB')");
            if (written != rowCount) {
                throw new IOException("DuckDB wrote " + written + " of " + rowCount + " rows");
            }
        } catch (SQLException e) {
            throw new IOException(DuckSession.reason(e), e);
        }
        Files.delete(csvFile);
        Files.copy(parquetFile, out);
        Files.delete(parquetFile);
        out.flush();
    }

    @Override
    public void close() {
        resources.close();
    }

    /** An upper bound, since DuckDB must be told one. Quoting or Base64 at most doubles a value. */
    private static long longestLine(RowPack rows) {
        long[] lengths = new long[rows.size()];
        for (Column column : rows.columns()) {
            for (int row = 0; column.type().isVariableWidth() && row < lengths.length; row++) {
                lengths[row] += 2L * (column.end(row) - column.start(row));
            }
        }
        return Arrays.stream(lengths).max().orElse(0)
                + (long) FIELD_BYTES * rows.schema().size();
    }

    private String select(String csvPath) {
        return "SELECT " + eachColumn(index -> conversion(schema.field(index), "c" + index))
                + " FROM read_csv(" + csvPath + ", columns = {" + eachColumn(index -> "c" + index + ": 'VARCHAR'")
                + "}, auto_detect = false, header = true, delim = ',', quote = '\"', escape = '\"', new_line = '\\n',"
                + " allow_quoted_nulls = false, hive_partitioning = false, parallel = false, max_line_size = "
                + lineBytes
                + ", buffer_size = " + 4 * lineBytes + ")";
    }

    private String eachColumn(IntFunction<String> sql) {
        return IntStream.range(0, schema.size()).mapToObj(sql).collect(joining(", "));
    }

    private static String conversion(Field field, String text) {
        String value = switch (field.type().kind()) {
            case VARCHAR, TEXT -> text;
            case BYTES -> "from_base64(" + text + ")";
            case INSTANT -> "make_timestamptz(epoch_us(" + text + "::TIMESTAMP))";
            case BOOLEAN, INT, BIGINT, DECIMAL, DOUBLE, DATE, TIMESTAMP, JSON -> text + "::" + field.type();
        };
        return value + " AS " + DuckSession.identifier(field.name());
    }
}
