package dev.freshet.formats.fixed;

import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.input.FileSample;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.fixed.FixedLayout;
import dev.freshet.records.type.BadValueException;
import java.util.Arrays;

/** What tells one fixed-width record of a file from the next. */
public sealed interface RecordFraming {
    RecordScanner scanner();

    /** Where the record's own bytes start. Refuses one that the file's end has cut short. */
    default int start(byte[] bytes, int from, int to) {
        return from;
    }

    /** Where the record's own bytes end. */
    default int end(byte[] bytes, int from, int to) {
        return to;
    }

    static RecordFraming detect(FileSample sample, FixedFormat format, CodePage codePage) {
        FixedLayout layout = format.layout();
        Descriptors inclusive = new Descriptors(true);
        Descriptors exclusive = new Descriptors(false);
        Descriptors likelier = exclusive.support(sample) > inclusive.support(sample) ? exclusive : inclusive;
        if (format.framing() == FixedFormat.Framing.BDW) {
            return inclusive;
        } else if ((format.framing() == null || format.hasDescriptorWords()) && inclusive.startsWithBlock(sample)) {
            throw new UnusableFileException(
                    "its records seem to lie in blocks with lengths of their own; set record: bdw in the source's format");
        } else if (format.hasDescriptorWords()) {
            return likelier;
        } else if (format.framing() == null && likelier.support(sample) >= Descriptors.NO_COINCIDENCE) {
            throw new UnusableFileException(
                    "its records seem to start with their lengths; set record: rdw or record: fixed in the source's format");
        }
        byte lineEnd = codePage.isEbcdic() ? Lines.ebcdicLineEnd(sample) : sample.lineEnd();
        if (format.framing() == FixedFormat.Framing.LINES
                || (!layout.hasBinaryFields() && !codePage.isEbcdic() && isLines(sample, lineEnd, layout.length()))) {
            return new Lines(lineEnd);
        }
        for (byte[] trailer : new byte[][] {{'\r', '\n'}, {'\n'}, {lineEnd}}) {
            if (followsEveryRecord(trailer, sample, layout.length())) {
                return new Sized(layout.length(), trailer.length);
            }
        }
        return new Sized(layout.length(), 0);
    }

    /** Whether there are too many line ends for them to be the odd one within a field or after the last record. */
    private static boolean isLines(FileSample sample, byte lineEnd, int length) {
        int lineEnds = 0;
        for (int at = 0; at < sample.length(); at++) {
            lineEnds += sample.bytes()[at] == lineEnd ? 1 : 0;
        }
        int records = sample.length() / length;
        return lineEnds > 1 ? lineEnds * 8L >= records : records <= 1 && sample.length() != length;
    }

    private static boolean followsEveryRecord(byte[] trailer, FileSample sample, int length) {
        int stride = length + trailer.length;
        for (int end = stride; end <= sample.length(); end += stride) {
            if (!Arrays.equals(sample.bytes(), end - trailer.length, end, trailer, 0, trailer.length)) {
                return false;
            }
        }
        return stride <= sample.length() && (sample.length() % stride == 0 || sample.length() > 4 * stride);
    }

    private static BadValueException cutShort(int bytes, int expected) {
        return new BadValueException("the file ends after " + bytes + " of the record's " + expected
                + " bytes; it is cut short, or the layout is not its own");
    }

    record Lines(byte lineEnd) implements RecordFraming {
        private static final byte EBCDIC_NEW_LINE = 0x15;
        private static final byte EBCDIC_LINE_FEED = 0x25;

        static byte ebcdicLineEnd(FileSample sample) {
            boolean found = ByteSearch.indexOf(sample.bytes(), 0, sample.length(), EBCDIC_NEW_LINE) < sample.length();
            return found ? EBCDIC_NEW_LINE : EBCDIC_LINE_FEED;
        }

        @Override
        public int end(byte[] bytes, int from, int to) {
            return to > from && bytes[to - 1] == lineEnd ? to - 1 : to;
        }

        @Override
        public RecordScanner scanner() {
            return RecordScanner.ofLines(lineEnd);
        }
    }

    record Sized(int length, int trailerBytes) implements RecordFraming {
        @Override
        public RecordScanner scanner() {
            return RecordScanner.ofSizes((bytes, from, to) -> length + trailerBytes);
        }

        @Override
        public int start(byte[] bytes, int from, int to) {
            if (to - from < length) {
                throw cutShort(to - from, length);
            }
            return from;
        }

        @Override
        public int end(byte[] bytes, int from, int to) {
            return from + length;
        }
    }

    /**
     * Before each record, a big-endian length and two zero bytes.
     *
     * @param inclusive whether the length counts those four bytes, as on z/OS
     */
    record Descriptors(boolean inclusive) implements RecordFraming {
        private static final int BYTES = 4;
        private static final int DAMAGED = -1;
        private static final int NO_COINCIDENCE = 8;

        @Override
        public RecordScanner scanner() {
            return RecordScanner.ofSizes((bytes, from, to) -> {
                int size = size(bytes, from, to);
                if (size == DAMAGED) {
                    throw new UnusableFileException(
                            "a record descriptor word is missing; the file is damaged, or was copied without them");
                }
                return size;
            });
        }

        @Override
        public int start(byte[] bytes, int from, int to) {
            if (to - from < size(bytes, from, to)) {
                throw cutShort(to - from, size(bytes, from, to));
            }
            return from + BYTES;
        }

        private int size(byte[] bytes, int from, int to) {
            if (to - from < BYTES) {
                return BYTES;
            }
            int size = ((bytes[from] & 0xFF) << 8 | (bytes[from + 1] & 0xFF)) + (inclusive ? 0 : BYTES);
            return size <= BYTES || bytes[from + 2] != 0 || bytes[from + 3] != 0 ? DAMAGED : size;
        }

        /** Whether what looks like the first record is itself filled exactly by records with descriptors. */
        private boolean startsWithBlock(FileSample sample) {
            int end = size(sample.bytes(), 0, sample.length());
            int at = BYTES;
            while (at < end && end <= sample.length() && size(sample.bytes(), at, end) > BYTES) {
                at += size(sample.bytes(), at, end);
            }
            return at == end && end > BYTES;
        }

        /** How well the sample bears this reading out: by its descriptors, and most of all by ending with a record. */
        private int support(FileSample sample) {
            int descriptors = 0;
            int at = 0;
            while (at + BYTES <= sample.length() && size(sample.bytes(), at, sample.length()) != DAMAGED) {
                at += size(sample.bytes(), at, sample.length());
                descriptors++;
            }
            return at == sample.length() ? Integer.MAX_VALUE : descriptors;
        }
    }
}
