package dev.freshet.records.block;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.util.List;

/**
 * A reject as bytes, within a format that has the version.
 *
 * <pre>
 * reject = position (unsigned), step (text), number (4), staged time (8), origin, reason, row (texts), status (unsigned)
 * </pre>
 */
public final class RejectCodec {
    private static final List<Reject.Status> STATUSES = List.of(Reject.Status.values());

    private RejectCodec() {}

    public static void write(Reject reject, ByteWriter out) {
        out.writeUnsigned(reject.position()).writeString(reject.step()).writeInt(reject.number());
        out.writeLong(reject.stagedMicros()).writeString(reject.origin()).writeString(reject.reason());
        out.writeString(reject.row()).writeUnsigned(STATUSES.indexOf(reject.status()));
    }

    public static Reject read(ByteReader in) {
        return new Reject(
                in.readUnsigned(),
                in.readString(),
                in.readInt(),
                in.readLong(),
                in.readString(),
                in.readString(),
                in.readString(),
                STATUSES.get(in.readCount(STATUSES.size() - 1, "statuses")));
    }
}
