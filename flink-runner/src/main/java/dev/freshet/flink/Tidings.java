package dev.freshet.flink;

import dev.freshet.connectors.file.FileOutcome;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.nio.file.Path;

/** What the reader has to tell the user. It passes between two tasks of one job, and is never stored. */
sealed interface Tidings {
    /** In place of a parcel's key, which is never zero. */
    int KEY = 0;

    byte[] encode();

    static Tidings decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        if (in.readBoolean()) {
            return new Notice(in.readString());
        }
        FileOutcome outcome = new FileOutcome(
                Path.of(in.readString()),
                in.readString(),
                FileOutcome.State.valueOf(in.readString()),
                in.readUnsigned(),
                0);
        return new FileEnded(outcome, in.readUnsigned());
    }

    record Notice(String message) implements Tidings {
        @Override
        public byte[] encode() {
            return new ByteWriter().writeBoolean(true).writeString(message).toByteArray();
        }
    }

    /** A file has been read. Its rejects are yet to be counted. */
    record FileEnded(FileOutcome outcome, long lastPosition) implements Tidings {
        @Override
        public byte[] encode() {
            return new ByteWriter()
                    .writeBoolean(false)
                    .writeString(outcome.path().toString())
                    .writeString(outcome.source())
                    .writeString(outcome.state().name())
                    .writeUnsigned(outcome.sentRows())
                    .writeUnsigned(lastPosition)
                    .toByteArray();
        }
    }
}
