package dev.freshet.formats;

import dev.freshet.records.type.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The sequential part of reading: it cuts a stream into runs of whole records, and counts bytes and lines. */
final class RecordCutter {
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

    RecordCutter(InputStream in, @Nullable MessageDigest digest, boolean growing) {
        this.growing = growing;
        this.in = in;
        this.digest = digest;
    }

    void finish() {
        growing = false;
    }

    boolean holdsBytes() {
        return start < filled;
    }

    Position position() {
        return new Position(offset, line);
    }

    /** The start of the stream, which is not consumed. Call it first. */
    Sample sample() throws IOException {
        readMore();
        return new Sample(Arrays.copyOf(buffer, filled + ByteSearch.PADDING), filled, exhausted);
    }

    boolean skipTo(Position target) throws IOException {
        while (offset < target.offset() && (start < filled || readMore())) {
            consume((int) Math.min(filled - start, target.offset() - offset));
        }
        if (offset != target.offset()) {
            return false;
        }
        line = target.line();
        return true;
    }

    /** The next records, or null at the end. One that is too long or has no line end comes alone. */
    @Nullable
    Records cut(RecordScanner scanner, int maxRecords, int maxBytes) throws IOException {
        Records records = new Records(maxRecords, scanner.findsLines());
        while (records.count() < maxRecords && records.sizeInBytes() < maxBytes) {
            int length = measure(scanner, records.sizeInBytes());
            if (length == RecordScanner.NEEDS_MORE) {
                break;
            }
            int end = start + records.sizeInBytes() + length;
            if (end < filled && length < MAX_RECORD_BYTES) {
                records.add(length + 1, line, true, scanner.metQuote());
                line += 1 + scanner.quotedLineEnds();
                continue;
            }
            if (records.count() == 0 && length > 0) {
                long firstLine = line;
                line += scanner.quotedLineEnds();
                if (length == MAX_RECORD_BYTES) {
                    return skipOversized(scanner.lineEnd(), firstLine);
                }
                records.add(length, firstLine, false, scanner.metQuote());
            }
            break;
        }
        records.copyText(buffer, start);
        consume(records.sizeInBytes());
        return records.count() == 0 ? null : records;
    }

    /** The length, without its line end, of the record that lies so far ahead; at most {@link #MAX_RECORD_BYTES}. */
    private int measure(RecordScanner scanner, int ahead) throws IOException {
        while (true) {
            int from = start + ahead;
            int to = Math.min(filled, from + MAX_RECORD_BYTES);
            int end = scanner.findEnd(buffer, from, to, exhausted || to - from == MAX_RECORD_BYTES);
            if (end != RecordScanner.NEEDS_MORE) {
                return end - from;
            } else if (!readMore() && growing) {
                return RecordScanner.NEEDS_MORE;
            }
        }
    }

    private Records skipOversized(byte lineEnd, long firstLine) throws IOException {
        byte[] beginning = Arrays.copyOfRange(buffer, start, start + Records.SHOWN_OF_OVERSIZED_BYTES);
        consume(MAX_RECORD_BYTES);
        while (start < filled || readMore()) {
            int end = ByteSearch.indexOf(buffer, start, filled, lineEnd);
            if (end < filled) {
                consume(end + 1 - start);
                line++;
                return Records.oversized(beginning, firstLine, true);
            }
            consume(filled - start);
        }
        return Records.oversized(beginning, firstLine, false);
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
