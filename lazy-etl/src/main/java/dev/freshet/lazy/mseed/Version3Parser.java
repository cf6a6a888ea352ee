package dev.freshet.lazy.mseed;

import java.io.IOException;
import java.util.zip.CRC32C;

/**
 * The header of miniSEED 3, which is little-endian.
 *
 * <pre>
 *  0 "MS", 3 (3)        4 nanoseconds (4)      8 year (2)              10 day (2)       12 h, m, s (3)
 * 15 encoding (1)      16 rate, or -period (8) 24 samples (4)          28 CRC-32C (4)   32 publication (1)
 * 33 identifier's length (1)                   34 extras' length (2)   36 data's length (4)
 * 40 identifier, extras, data
 * </pre>
 */
final class Version3Parser {
    private static final int FIXED_BYTES = 40;
    private static final int CRC_AT = 28;

    private Version3Parser() {}

    static boolean startsHere(RecordBuffer in) {
        return in.uint8(0) == 'M' && in.uint8(1) == 'S' && in.uint8(2) == 3;
    }

    /** The CRC is checked here already, since metadata that is wrong would hide the record from queries. */
    static SeedHeader read(RecordBuffer in, SourceIdentifier previous) throws IOException {
        in.require(FIXED_BYTES);
        int identifierEnd = FIXED_BYTES + in.uint8(33);
        int dataStart = identifierEnd + in.uint16(34, false);
        long statedLength = dataStart + Integer.toUnsignedLong(in.int32(36, false));
        if (statedLength > SeedHeader.MAX_RECORD_BYTES) {
            throw in.damage("the record's length cannot be right");
        }
        int length = (int) statedLength;
        in.require(length);
        if (crcOf(in, length) != in.int32(CRC_AT, false)) {
            throw in.damage("the record does not match its CRC");
        }
        long startNanos = SeedHeader.nanosOf(
                in, in.uint16(8, false), in.uint16(10, false), 12, Integer.toUnsignedLong(in.int32(4, false)));
        double rateOrPeriod = Double.longBitsToDouble(in.int64(16, false));
        int samples = in.int32(24, false);
        SampleEncoding encoding = SampleEncoding.of(in, in.uint8(15), samples);
        SourceIdentifier source = in.holds(FIXED_BYTES, identifierEnd, previous.written())
                ? previous
                : SourceIdentifier.ofIdentifier(in.copy(FIXED_BYTES, identifierEnd));
        return new SeedHeader(
                        3,
                        length,
                        source,
                        String.valueOf(in.uint8(32)),
                        startNanos,
                        rateOrPeriod < 0 ? -1 / rateOrPeriod : rateOrPeriod,
                        samples,
                        encoding,
                        encoding.isSteim(),
                        dataStart)
                .checked(in);
    }

    private static int crcOf(RecordBuffer in, int length) {
        CRC32C crc = new CRC32C();
        in.addTo(crc, 0, CRC_AT);
        crc.update(new byte[Integer.BYTES]);
        in.addTo(crc, CRC_AT + Integer.BYTES, length);
        return (int) crc.getValue();
    }
}
