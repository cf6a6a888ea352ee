package dev.freshet.connectors.resend;

import dev.freshet.records.bytes.Digest;
import java.math.BigInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A list of the {@linkplain RowFingerprints fingerprints} of one content's rows, in the file's order, as a cursor refers
 * to it. The list itself is in a {@link FingerprintFolder}, and may run on past the count.
 *
 * @param checksum of the entries that count
 * @param sent the entries before this one are staged. Of the others, those that are {@link #PENDING} are not
 */
public record SentRows(long id, long count, long checksum, long sent) {
    /** What {@link #format} gives: the components in base 36, with colons between them. */
    public static final String FORM = "[0-9a-z]{1,13}:[0-9a-z]{1,11}:[0-9a-z]{1,13}:[0-9a-z]{1,11}";

    public static final int MAX_CHARS = 51;

    /** Marks an entry whose row was still to be sent when the list was written. */
    static final long PENDING = RowFingerprints.SPARE_BIT;

    private static final int RADIX = 36;

    /** Reads text that has the {@link #FORM}. */
    public static SentRows parse(String text) {
        long[] numbers = Stream.of(text.split(":", -1))
                .mapToLong(number -> new BigInteger(number, RADIX).longValue())
                .toArray();
        return new SentRows(numbers[0], numbers[1], numbers[2], numbers[3]);
    }

    public String format() {
        return LongStream.of(id, count, checksum, sent)
                .mapToObj(number -> Long.toUnsignedString(number, RADIX))
                .collect(Collectors.joining(":"));
    }

    /** What an entry adds to the checksum. */
    static long weight(long entry, long index) {
        return Digest.mix(entry + Digest.mix(index + 1));
    }

    SentRows sentThrough(long index) {
        return new SentRows(id, count, checksum, index);
    }

    SentRows withoutLast(long entry) {
        return new SentRows(id, count - 1, checksum - weight(entry, count - 1), Math.min(sent, count - 1));
    }
}
