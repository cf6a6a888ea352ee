package dev.freshet.connectors.file;

/**
 * A list of the {@linkplain RowFingerprints fingerprints} of one content's rows, in the file's order, as a cursor refers
 * to it. The list itself is in a {@link FingerprintFolder}, and may run on past the count.
 *
 * @param checksum of the entries that count
 * @param sent the entries before this one are staged. Of the others, those that are {@link #PENDING} are not
 */
record SentRows(long id, long count, long checksum, long sent) {
    /** Marks an entry whose row was still to be sent when the list was written. */
    static final long PENDING = RowFingerprints.SPARE_BIT;

    /** What an entry adds to the checksum. */
    static long weight(long entry, long index) {
        return RowFingerprints.mix(entry + RowFingerprints.mix(index + 1));
    }

    SentRows sentThrough(long index) {
        return new SentRows(id, count, checksum, index);
    }

    SentRows withoutLast(long entry) {
        return new SentRows(id, count - 1, checksum - weight(entry, count - 1), Math.min(sent, count - 1));
    }
}
