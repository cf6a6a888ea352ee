package dev.freshet.warehouse;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;

/**
 * The right to write a group, and where the group stands.
 *
 * @param fence to be shown at each commit; it stands until the group's next claim
 * @param position the group holds everything through this log position; {@link #START} before its first commit
 * @param stagedMicros when that position was staged; zero before the first commit
 */
public record Claim(long fence, long position, long stagedMicros) {
    public static final long START = 0;

    public static Claim read(ByteReader in) {
        return new Claim(in.readLong(), in.readLong(), in.readLong());
    }

    public void write(ByteWriter out) {
        out.writeLong(fence).writeLong(position).writeLong(stagedMicros);
    }
}
