package dev.freshet.connectors.spool;

import dev.freshet.records.bytes.LittleEndian;

/**
 * A committed transaction. Its bytes last until the next one is read.
 *
 * @param offset where it starts in its segment
 * @param from where it starts in the bytes
 */
record SpoolEntry(long segment, int offset, byte[] bytes, int from) {
    static final int HEADER_BYTES = 2 * Long.BYTES;
    static final int MAX_BYTES = 64 << 20;

    // The states, in a header's lowest two bits.
    static final int CLAIMED = 1;
    static final int COMMITTED = 2;
    static final int ABANDONED = 3;

    // The kinds of change.
    static final int PUT = 1;
    static final int DELETE = 2;
    static final int CLEAR = 3;

    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    interface Visitor {
        void visit(int kind, int from, int to) throws InterruptedException;
    }

    static int stateOf(long header) {
        return (int) header & 3;
    }

    static int sizeOf(long header) {
        return (int) header >>> 2;
    }

    long header() {
        return LittleEndian.getLong(bytes, from);
    }

    long micros() {
        return LittleEndian.getLong(bytes, from + Long.BYTES);
    }

    /** Whether the checksum is right, and the changes lie within the entry. */
    boolean isSound() {
        int end = from + sizeOf(header());
        long sum = sizeOf(header()) / (long) Long.BYTES;
        long sumOfSums = 0;
        for (int at = from + Long.BYTES; at < end; at += Long.BYTES) {
            sum += LittleEndian.getLong(bytes, at);
            sumOfSums += sum;
        }
        int at = from + HEADER_BYTES;
        while (at < end && bytes[at] >= PUT && bytes[at] <= CLEAR) {
            at = endOfChange(at);
        }
        return at <= end
                && end - at < Long.BYTES
                && (((sum * MULTIPLIER) ^ sumOfSums) * MULTIPLIER) >>> Integer.SIZE == header() >>> Integer.SIZE;
    }

    void forEachChange(Visitor visitor) throws InterruptedException {
        int end = from + sizeOf(header());
        for (int at = from + HEADER_BYTES; at < end && bytes[at] != 0; at = endOfChange(at)) {
            visitor.visit(bytes[at], at + Integer.BYTES, endOfChange(at));
        }
    }

    private int endOfChange(int at) {
        return at + Integer.BYTES + (LittleEndian.getInt(bytes, at) >>> Byte.SIZE);
    }
}
