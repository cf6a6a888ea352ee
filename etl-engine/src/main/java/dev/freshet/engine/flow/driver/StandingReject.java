package dev.freshet.engine.flow.driver;

import dev.freshet.records.block.Reject;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;

/**
 * A reject as its step remembers it.
 *
 * <pre>
 * key   = position (ordered), number (ordered)
 * value = status (text), staged time (signed), origin, reason, row as reported, source (text), source time (signed),
 *         port (unsigned), fingerprint of the row's schema (8), the row (sized)
 * </pre>
 *
 * @param source whose change led to it; empty if that is not known
 * @param values the row as it reached the step; empty where it cannot be fed in again
 */
@SuppressWarnings("ArrayRecordComponent")
record StandingReject(Reject report, String source, long sourceMicros, int port, long schema, byte[] values) {
    static StandingReject withoutRow(Reject report, String source) {
        return new StandingReject(report, source, 0, 0, 0, new byte[0]);
    }

    static StandingReject read(String step, byte[] key, byte[] value) {
        ByteReader id = new ByteReader(key);
        ByteReader in = new ByteReader(value);
        Reject.Status status = Reject.Status.valueOf(in.readString());
        Reject report = new Reject(
                id.readOrderedLong(),
                step,
                (int) id.readOrderedLong(),
                in.readSigned(),
                in.readString(),
                in.readString(),
                in.readString(),
                status);
        return new StandingReject(
                report, in.readString(), in.readSigned(), (int) in.readUnsigned(), in.readLong(), in.readSized());
    }

    byte[] key() {
        return key(report.id());
    }

    static byte[] key(Reject.Id id) {
        return new ByteWriter()
                .writeOrderedLong(id.position())
                .writeOrderedLong(id.number())
                .toByteArray();
    }

    byte[] value() {
        return new ByteWriter()
                .writeString(report.status().name())
                .writeSigned(report.stagedMicros())
                .writeString(report.origin())
                .writeString(report.reason())
                .writeString(report.row())
                .writeString(source)
                .writeSigned(sourceMicros)
                .writeUnsigned(port)
                .writeLong(schema)
                .writeSized(values)
                .toByteArray();
    }

    StandingReject reportedAs(Reject changed) {
        return new StandingReject(changed, source, sourceMicros, port, schema, values);
    }
}
