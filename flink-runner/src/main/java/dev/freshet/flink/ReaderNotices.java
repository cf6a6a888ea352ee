package dev.freshet.flink;

import dev.freshet.connectors.file.FileOutcome;
import dev.freshet.flink.input.ReadProgress;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** What the reader has to tell the user. It passes between two tasks of one job, and is never stored. */
sealed interface ReaderNotices {
    /** In place of a parcel's key, which is never zero. */
    int KEY = 0;

    byte[] encode();

    static ReaderNotices decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        int kind = in.readByte();
        if (kind == Notice.KIND) {
            return new Notice(in.readString());
        } else if (kind == Progress.KIND) {
            return Progress.decode(in);
        }
        FileOutcome outcome = new FileOutcome(
                Path.of(in.readString()),
                in.readString(),
                FileOutcome.State.valueOf(in.readString()),
                in.readUnsigned(),
                0);
        return new FileEnded(outcome, in.readUnsigned());
    }

    record Notice(String message) implements ReaderNotices {
        private static final int KIND = 'N';

        @Override
        public byte[] encode() {
            return new ByteWriter().writeByte(KIND).writeString(message).toByteArray();
        }
    }

    /** How far the sources have been read. */
    record Progress(ReadProgress read) implements ReaderNotices {
        private static final int KIND = 'P';

        @Override
        public byte[] encode() {
            ByteWriter out = new ByteWriter()
                    .writeByte(KIND)
                    .writeUnsigned(read.position())
                    .writeLong(read.readMicros());
            read.sourceMicros()
                    .forEach((source, micros) -> out.writeString(source).writeLong(micros));
            return out.toByteArray();
        }

        private static Progress decode(ByteReader in) {
            long position = in.readUnsigned();
            long readMicros = in.readLong();
            Map<String, Long> sourceMicros = new HashMap<>();
            while (in.remaining() > 0) {
                sourceMicros.put(in.readString(), in.readLong());
            }
            return new Progress(new ReadProgress(position, readMicros, sourceMicros));
        }
    }

    /** A file has been read. Its rejects are yet to be counted. */
    record FileEnded(FileOutcome outcome, long lastPosition) implements ReaderNotices {
        private static final int KIND = 'F';

        @Override
        public byte[] encode() {
            return new ByteWriter()
                    .writeByte(KIND)
                    .writeString(outcome.path().toString())
                    .writeString(outcome.source())
                    .writeString(outcome.state().name())
                    .writeUnsigned(outcome.sentRows())
                    .writeUnsigned(lastPosition)
                    .toByteArray();
        }
    }
}
