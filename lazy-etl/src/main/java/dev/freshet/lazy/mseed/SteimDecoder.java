package dev.freshet.lazy.mseed;

import dev.freshet.lazy.format.DamagedFileException;

/**
 * Steim 1 and 2: differences packed into frames of sixteen words. A frame's first word holds a two-bit code for each.
 * The first frame goes on with the record's first sample and its last, the reverse integration constant.
 */
final class SteimDecoder {
    static final int FRAME_BYTES = 64;
    static final int MOST_PER_FRAME = 15 * 7;

    /** Steim 2's bits per difference, by a word's code (2 or 3) and its own top two bits; 0 where there is no such. */
    private static final int[] WIDTHS = {0, 30, 15, 10, 6, 5, 4, 0};

    private static final int[] COUNTS = {0, 1, 2, 3, 5, 6, 7, 0};

    private final long[] out;
    private final int wanted;
    private int count;
    private int value;

    private SteimDecoder(long[] out, int wanted, int first) {
        this.out = out;
        this.wanted = wanted;
        this.value = first;
    }

    static void decode(RecordBuffer in, SeedHeader header, long[] out) throws DamagedFileException {
        if (header.samples() == 0) {
            return;
        }
        int start = header.dataStart();
        SteimDecoder samples = new SteimDecoder(out, header.samples(), in.int32(start + 4, header.bigEndian()));
        for (int frame = start; frame + FRAME_BYTES <= header.length(); frame += FRAME_BYTES) {
            samples.addFrame(in, header, frame, frame == start ? 3 : 1);
        }
        int last = in.int32(start + 8, header.bigEndian());
        if (samples.count < header.samples()) {
            throw in.damage("the Steim frames hold " + samples.count + " of " + header.samples() + " samples");
        } else if (samples.value != last) {
            throw in.damage("the Steim frames end at " + samples.value + ", but the record says " + last);
        }
    }

    private void addFrame(RecordBuffer in, SeedHeader header, int frame, int firstWord) throws DamagedFileException {
        boolean big = header.bigEndian();
        int codes = in.int32(frame, big);
        for (int word = firstWord; word < 16 && count < wanted; word++) {
            int at = frame + 4 * word;
            int code = (codes >>> (30 - 2 * word)) & 3;
            if (code == 1) {
                // Single bytes lie in order, whatever the byte order.
                addAll(in.int32(at, true), 4, 8);
            } else if (code != 0 && header.encoding() == SampleEncoding.STEIM2) {
                int bits = in.int32(at, big);
                int kind = (code - 2) << 2 | bits >>> 30;
                if (COUNTS[kind] == 0) {
                    throw in.damage("a Steim 2 word is of no known kind");
                }
                addAll(bits, COUNTS[kind], WIDTHS[kind]);
            } else if (code == 2) {
                addAll(in.uint16(at, big) << 16 | in.uint16(at + 2, big), 2, 16);
            } else if (code == 3) {
                addAll(in.int32(at, big), 1, 32);
            }
        }
    }

    private void addAll(int bits, int differences, int width) {
        for (int left = differences; left > 0 && count < wanted; left--) {
            // The first difference leads from the record before, to a sample that is known already.
            if (count > 0) {
                value += bits << (32 - left * width) >> (32 - width);
            }
            out[count++] = Double.doubleToRawLongBits(value);
        }
    }
}
