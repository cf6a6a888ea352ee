package dev.freshet.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.freshet.formats.input.FilePosition;
import dev.freshet.formats.parquet.ParquetColumn.Trait;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.Digest;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBReadableVector;

/**
 * A file's rows as bytes: a mark, a fingerprint of the columns, and a {@link RowRecord} for each row. The stream depends
 * on neither the file's compression and row groups nor the source that reads it, so equal rows give equal hashes.
 */
final class RecordStream extends InputStream {
    private static final String MARK = "PAR1";
    static final FilePosition FIRST_ROW = new FilePosition(MARK.length() + Long.BYTES, 1);

    private static final int BUFFER_BYTES = 32 << 10;

    private enum Carrier {
        LONG,
        DOUBLE,
        DECIMAL,
        TEXT
    }

    private final DuckDBChunkedResult result;
    private final LongConsumer onEnd;
    private final Carrier[] carriers;
    private final int[] scales;
    private final DuckDBReadableVector[] vectors;
    private final ByteWriter buffer = new ByteWriter();
    private int consumed;
    private long rowsInChunk;
    private long row;
    private long rowsRead;
    private boolean ended;

    /** The result is that of {@link RowQuery#valuesWithJoinedTexts}. At the end it tells {@code onEnd} how many rows there were. */
    RecordStream(List<ParquetColumn> columns, DuckDBChunkedResult result, LongConsumer onEnd) {
        this.result = result;
        this.onEnd = onEnd;
        this.carriers = columns.stream().map(RecordStream::carrierOf).toArray(Carrier[]::new);
        this.scales = columns.stream().mapToInt(column -> column.type().scale()).toArray();
        this.vectors = new DuckDBReadableVector[columns.size() + 1];
        buffer.write(MARK)
                .writeLong(Digest.fingerprint(
                        columns.stream().map(RecordStream::signature).collect(joining("\n"))));
    }

    long rowsRead() {
        return rowsRead;
    }

    @Override
    public int read() {
        return hasBytes() ? buffer.array()[consumed++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int from, int length) {
        if (!hasBytes()) {
            return length == 0 ? 0 : -1;
        }
        int count = Math.min(length, buffer.size() - consumed);
        System.arraycopy(buffer.array(), consumed, into, from, count);
        consumed += count;
        return count;
    }

    private boolean hasBytes() {
        if (consumed == buffer.size()) {
            buffer.clear();
            consumed = 0;
            while (buffer.size() < BUFFER_BYTES && (row < rowsInChunk || nextChunk())) {
                writeRow();
            }
        }
        return consumed < buffer.size();
    }

    private boolean nextChunk() {
        ended = ended || !result.nextChunk();
        if (ended) {
            onEnd.accept(rowsRead);
            return false;
        }
        Arrays.setAll(vectors, result.chunk()::vector);
        rowsInChunk = result.chunk().rowCount();
        row = 0;
        return true;
    }

    private void writeRow() {
        int record = RowRecord.begin(buffer, carriers.length);
        long textEnd = buffer.size() - (long) record;
        for (int column = 0; column < carriers.length; column++) {
            DuckDBReadableVector vector = vectors[column];
            if (vector.isNull(row)) {
                RowRecord.putNull(buffer, record, column);
                continue;
            }
            switch (carriers[column]) {
                case LONG -> RowRecord.putLong(buffer, record, column, vector.getLong(row));
                case DOUBLE ->
                    RowRecord.putLong(buffer, record, column, Double.doubleToLongBits(vector.getDouble(row)));
                case DECIMAL ->
                    RowRecord.putLong(
                            buffer,
                            record,
                            column,
                            vector.getBigDecimal(row)
                                    .scaleByPowerOfTen(scales[column])
                                    .longValue());
                case TEXT -> {
                    long textStart = textEnd;
                    textEnd += vector.getLong(row);
                    RowRecord.putText(buffer, record, column, textStart, textEnd);
                }
            }
        }
        String texts = vectors[carriers.length].getString(row);
        RowRecord.end(buffer, record, texts == null ? null : texts.getBytes(UTF_8));
        row++;
        rowsRead++;
    }

    private static Carrier carrierOf(ParquetColumn column) {
        return switch (column.type().kind()) {
            case DOUBLE -> Carrier.DOUBLE;
            case DECIMAL -> column.isSpelled() ? Carrier.TEXT : Carrier.DECIMAL;
            default -> column.isSpelled() ? Carrier.TEXT : Carrier.LONG;
        };
    }

    private static String signature(ParquetColumn column) {
        return column.path() + " " + (column.trait() == Trait.STRUCT ? "struct" : column.type());
    }
}
