package dev.freshet.lazy.mseed;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads a file's records, which may differ in version, length, byte order and channel. */
final class SeedRecordReader implements Closeable {
    private final RecordBuffer in;
    private SourceIdentifier source = SourceIdentifier.NONE;
    private long nextOffset;
    private long[] values = {};

    SeedRecordReader(Path file) throws IOException {
        in = new RecordBuffer(file);
    }

    boolean startsWithRecord() throws IOException {
        moveToNext();
        if (in.remaining() < Version2Parser.MARK_BYTES) {
            return false;
        }
        in.require(Version2Parser.MARK_BYTES);
        return Version3Parser.startsHere(in) || (Version2Parser.startsAt(in, 0) && !isPlainText());
    }

    /** The next record's header, or null at the end of the file. */
    @Nullable
    SeedHeader next() throws IOException {
        moveToNext();
        return in.remaining() == 0 ? null : at(nextOffset);
    }

    SeedHeader at(long offset) throws IOException {
        in.moveTo(offset);
        in.require(Version2Parser.MARK_BYTES);
        SeedHeader header;
        if (Version2Parser.startsAt(in, 0)) {
            header = Version2Parser.read(in, source);
        } else if (Version3Parser.startsHere(in)) {
            header = Version3Parser.read(in, source);
        } else {
            throw in.damage("no record starts here");
        }
        source = header.source();
        nextOffset = offset + header.length();
        return header;
    }

    /** The offset of the record that was read last. */
    long offset() {
        return in.offset();
    }

    /** Looks for the damage that only the data of the record last read shows. */
    void check(SeedHeader header) throws IOException {
        if (header.version() == 2) {
            Version2Parser.requireNoRecordInside(in, header.length());
        }
        values(header);
    }

    /** The samples of the record last read, as the bits of doubles, in an array that is used again. */
    long[] values(SeedHeader header) throws IOException {
        if (values.length < header.samples()) {
            values = new long[header.samples() + header.samples() / 4];
        }
        header.encoding().decode(in, header, values);
        return values;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private void moveToNext() throws IOException {
        for (in.moveTo(nextOffset); in.remaining() >= Version2Parser.MARK_BYTES; in.moveTo(nextOffset)) {
            in.require(Version2Parser.MARK_BYTES);
            int filler = Version2Parser.fillerBytes(in);
            if (filler == 0) {
                return;
            }
            nextOffset += filler;
        }
    }

    /** A line of text may begin like a header, but a year has a byte that is 7 or 8. */
    private boolean isPlainText() throws IOException {
        if (in.remaining() < 22) {
            return false;
        }
        in.require(22);
        return in.uint8(20) >= '\t' && in.uint8(21) >= '\t';
    }
}
