package dev.freshet.formats.input;

import dev.freshet.records.type.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The sequential part of reading: it cuts a stream into runs of whole records, and counts bytes and lines. */
public final class RecordCutter {
    private static final int SAMPLE_BYTES = 256 << 10;
    /** A row of the greatest size, and its line end. */
    private static final int MAX_RECORD_BYTES = Limits.MAX_ROW_BYTES + 2;

    private final InputStream in;
    private final @Nullable MessageDigest digest;
    /** Holds what was read and not yet handed out, from start to filled. */
    private byte[] buffer = new byte[SAMPLE_BYTES + ByteSearch.PADDING];

    private int start;
    private int filled;
    private boolean exhausted;

    /** Whether the stream may go on after it has ended, so that a record is whole only once its end is there. */
    private boolean growing;

    private long offset;
    private long line = 1;
    /** Where the sample starts. */
    private long sampleOffset;
    /** Whether all that it holds is a footer, or what parts records. */
    private boolean holdsNoRow;

    public RecordCutter(InputStream in, @Nullable MessageDigest digest, boolean growing) {
        this.growing = growing;
        this.in = in;
        this.digest = digest;
    }

    public void finish() {
        growing = false;
    }

    public boolean holdsBytes() {
        return start < filled && !holdsNoRow;
    }

    public FilePosition position() {
        return new FilePosition(offset, line);
    }

    /**
     * The start of the stream, which is not consumed. Call it first.
     *
     * @param isText whether NUL bytes at the start are no content. A log has them, perhaps by the gigabyte, if it was
     *     truncated while its writer kept its offset
     */
    public FileSample sample(boolean isText) throws IOException {
        readMore();
        while (isText && start < filled && buffer[start] == 0) {
            consume(ByteSearch.skipNuls(buffer, start, filled) - start);
            readMore();
        }
        sampleOffset = offset;
        return new FileSample(
                Arrays.copyOfRange(buffer, start, filled + ByteSearch.PADDING), filled - start, exhausted);
    }

    /** Moves on to a position within the sample. */
    public void skipInSample(FilePosition target) throws IOException {
        skipTo(new FilePosition(sampleOffset + target.offset(), target.line()));
    }

    public boolean skipTo(FilePosition target) throws IOException {
        while (offset < target.offset() && (start < filled || readMore())) {
            consume((int) Math.min(filled - start, target.offset() - offset));
        }
        if (offset != target.offset()) {
            return false;
        }
        line = target.line();
        return true;
    }

    /**
     * The next records, or null at the end. One that is too long or has no line end comes alone.
     *
     * @param footerRows how many rows at the end are never handed out, empty ones not counted
     */
    public @Nullable RecordBatch cut(RecordScanner scanner, int maxRecords, int maxBytes, int footerRows)
            throws IOException {
        RecordBatch records = new RecordBatch(maxRecords, scanner.findsLines());
        holdsNoRow = false;
        while (records.count() < maxRecords && records.sizeInBytes() < maxBytes) {
            int length = measure(scanner, records.sizeInBytes());
            if (length < 0) {
                holdsNoRow = length == RecordScanner.NO_RECORD;
                break;
            }
            boolean whole = start + records.sizeInBytes() + length < filled && length < MAX_RECORD_BYTES;
            if (whole || (records.count() == 0 && length > 0)) {
                long firstLine = line + scanner.linesBefore;
                line += scanner.lineEnds;
                if (length == MAX_RECORD_BYTES) {
                    return skipOversized(scanner.lineEnd, firstLine);
                }
                records.add(whole ? length + 1 : length, firstLine, whole, scanner.metQuote);
            }
            if (!whole) {
                break;
            }
        }
        if (footerRows > 0) {
            holdBackFooter(records, scanner, footerRows);
        }
        records.copyText(buffer, start);
        consume(records.sizeInBytes());
        return records.count() == 0 ? null : records;
    }

    /** The position stays before a footer, so a file that gains rows above it still starts with what was read. */
    private void holdBackFooter(RecordBatch records, RecordScanner scanner, int footerRows) throws IOException {
        int missing = footerRows - rowsAhead(scanner, records.sizeInBytes(), footerRows);
        int kept = records.count();
        for (int dropped = 0; missing > 0 && kept > 0; kept--) {
            boolean empty = scanner.isEmpty(buffer, start + records.start(kept - 1), start + records.start(kept));
            if (!empty && dropped++ == missing) {
                break;
            }
        }
        if (kept < records.count()) {
            line = records.line(kept);
            records.truncate(kept);
            holdsNoRow = true;
        }
    }

    /** Counts the rows after so many bytes, up to a number. A footer is short, so a long stretch counts as enough. */
    private int rowsAhead(RecordScanner scanner, int after, int enough) throws IOException {
        int rows = 0;
        for (int ahead = after; rows < enough && (start + ahead < filled || readMore()); ) {
            int length = measure(scanner, ahead);
            if (length < 0) {
                break;
            } else if (ahead - after + length >= MAX_RECORD_BYTES) {
                return enough;
            }
            int end = Math.min(filled, start + ahead + length + 1);
            rows += scanner.isEmpty(buffer, start + ahead, end) ? 0 : 1;
            ahead = end - start;
        }
        return rows;
    }

    /** The length, without its line end, of the record that lies so far ahead; at most {@link #MAX_RECORD_BYTES}. Negative if there is no whole one. */
    private int measure(RecordScanner scanner, int ahead) throws IOException {
        while (true) {
            int from = start + ahead;
            int to = Math.min(filled, from + MAX_RECORD_BYTES);
            int end = scanner.findEnd(buffer, from, to, exhausted || to - from == MAX_RECORD_BYTES);
            if (end != RecordScanner.NEEDS_MORE) {
                return end == RecordScanner.NO_RECORD ? end : end - from;
            } else if (!readMore() && growing) {
                return RecordScanner.NEEDS_MORE;
            }
        }
    }

    private RecordBatch skipOversized(byte lineEnd, long firstLine) throws IOException {
        byte[] beginning = Arrays.copyOfRange(buffer, start, start + RecordBatch.SHOWN_OF_OVERSIZED_BYTES);
        consume(MAX_RECORD_BYTES);
        while (start < filled || readMore()) {
            int end = ByteSearch.indexOf(buffer, start, filled, lineEnd);
            if (end < filled) {
                consume(end + 1 - start);
                line++;
                return RecordBatch.oversized(beginning, firstLine, true);
            }
            consume(filled - start);
        }
        return RecordBatch.oversized(beginning, firstLine, false);
    }

    private void consume(int count) {
        if (digest != null) {
            digest.update(buffer, start, count);
        }
        start += count;
        offset += count;
    }

    /** Reads at least as much again as it holds, so that a long record is not scanned over and over. */
    private boolean readMore() throws IOException {
        int held = filled - start;
        int wanted = Math.max(SAMPLE_BYTES, held);
        if (filled + wanted + ByteSearch.PADDING > buffer.length) {
            int needed = held + wanted + ByteSearch.PADDING;
            byte[] roomy = needed > buffer.length ? new byte[needed] : buffer;
            System.arraycopy(buffer, start, roomy, 0, held);
            buffer = roomy;
            start = 0;
            filled = held;
        }
        int count = exhausted ? 0 : in.readNBytes(buffer, filled, wanted);
        filled += count;
        exhausted = count < wanted && !growing;
        return count > 0;
    }
}
