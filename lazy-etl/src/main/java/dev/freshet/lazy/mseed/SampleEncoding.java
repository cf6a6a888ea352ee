package dev.freshet.lazy.mseed;

import dev.freshet.lazy.format.DamagedFileException;
import java.util.Locale;

/** How a record's samples are written. */
enum SampleEncoding {
    TEXT(1),
    INT16(2),
    INT32(4),
    FLOAT32(4),
    FLOAT64(8),
    STEIM1(0),
    STEIM2(0),
    SRO(2),
    /** The encoding of a record with no samples, whatever its header claims. */
    NONE(1);

    final String label = name().toLowerCase(Locale.ROOT);
    private final int sampleBytes;

    SampleEncoding(int sampleBytes) {
        this.sampleBytes = sampleBytes;
    }

    static SampleEncoding of(RecordBuffer in, int code, int samples) throws DamagedFileException {
        return switch (code) {
            case 0 -> TEXT;
            case 1 -> INT16;
            case 3 -> INT32;
            case 4 -> FLOAT32;
            case 5 -> FLOAT64;
            case 10 -> STEIM1;
            case 11 -> STEIM2;
            case 30 -> SRO;
            default -> {
                if (samples != 0) {
                    throw in.damage("encoding " + code + " is not one that Freshet reads");
                }
                yield NONE;
            }
        };
    }

    boolean isSteim() {
        return this == STEIM1 || this == STEIM2;
    }

    /** The most samples that so many bytes can hold. */
    int capacity(int bytes) {
        return isSteim() ? bytes / SteimDecoder.FRAME_BYTES * SteimDecoder.MOST_PER_FRAME : bytes / sampleBytes;
    }

    /** Puts the bits of each sample's double in {@code out}. Text has no values. */
    void decode(RecordBuffer in, SeedHeader header, long[] out) throws DamagedFileException {
        if (isSteim()) {
            SteimDecoder.decode(in, header, out);
        } else if (this != TEXT) {
            for (int i = 0; i < header.samples(); i++) {
                double value = valueAt(in, header.dataStart() + i * sampleBytes, header.bigEndian());
                out[i] = Double.doubleToRawLongBits(value);
            }
        }
    }

    private double valueAt(RecordBuffer in, int at, boolean big) throws DamagedFileException {
        return switch (this) {
            case INT16 -> (short) in.uint16(at, big);
            case INT32 -> in.int32(at, big);
            case FLOAT32 -> Float.intBitsToFloat(in.int32(at, big));
            case FLOAT64 -> Double.longBitsToDouble(in.int64(at, big));
            case SRO -> gainRanged(in, in.uint16(at, big));
            case TEXT, STEIM1, STEIM2, NONE -> throw new IllegalStateException(this + " has no values of fixed width");
        };
    }

    /** Four bits of gain above twelve of mantissa. */
    private static int gainRanged(RecordBuffer in, int word) throws DamagedFileException {
        int exponent = 10 - (word >> 12);
        if (exponent < 0) {
            throw in.damage("an SRO sample has a gain above 10");
        }
        return (word << 20 >> 20) << exponent;
    }
}
