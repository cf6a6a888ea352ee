package dev.freshet.records.wire;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.net.Secret;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.List;

/**
 * One message between a sender and the staging area.
 *
 * <p>A block is sent only on credit. Each connection has a little standing {@link Credit}, so a small block goes at
 * once. For a block that this does not cover the sender {@link Ask asks}, and sends no block until the {@link Grant}.
 */
public sealed interface Frame {
    /** The version of the protocol that this code speaks. The staging area also serves senders of an earlier one. */
    int VERSION = 2;

    /** Either side sends a heartbeat when it has been silent this long. */
    int HEARTBEAT_SECONDS = 5;

    /** Either side hangs up when it has heard nothing this long. */
    int SILENCE_SECONDS = 30;

    /** The first version of the protocol that has this frame. A sender of an earlier one is not sent it. */
    default int sinceVersion() {
        return 1;
    }

    /**
     * The sender's first frame.
     *
     * @param run random for each start of the sender; it tells a reconnect from a second process
     * @param token empty if it has none
     * @param sendsBlocks false for a connection that only reports {@link Progress}, of which the log knows nothing
     * @param wantsColumns whether it is to be told the sources' {@link Columns}
     */
    record Hello(int version, String sender, long run, Secret token, boolean sendsBlocks, boolean wantsColumns)
            implements Frame {
        public Hello(String sender, long run, Secret token) {
            this(VERSION, sender, run, token, true, false);
        }
    }

    /** The next of a source's columns under the plan that runs. Those of all sources come before the {@link Welcome}. */
    record Columns(String source, Schema columns) implements Frame {
        /** So many characters of names and types fit in a frame, in any script. */
        private static final int MAX_CHARS = FrameCodec.MAX_CONTROL_BYTES / 4;

        /** As many frames as the source's columns need. */
        public static List<Columns> of(SourceSpec source) {
            List<Columns> frames = new ArrayList<>();
            List<Field> fields = new ArrayList<>();
            int chars = 0;
            for (Field field : source.schema().fields()) {
                int size = field.name().length() + field.declaration().length();
                if (chars + size > MAX_CHARS && !fields.isEmpty()) {
                    frames.add(new Columns(source.name(), new Schema(List.copyOf(fields))));
                    fields.clear();
                    chars = 0;
                }
                fields.add(field);
                chars += size;
            }
            frames.add(new Columns(source.name(), new Schema(fields)));
            return frames;
        }

        @Override
        public int sinceVersion() {
            return 2;
        }
    }

    /** The answer to a hello: what the log durably holds of this sender. */
    record Welcome(Bookmark staged) implements Frame {}

    record Data(byte[] block) implements Frame {}

    /** Adds to the bytes of blocks that may be sent unasked. */
    record Credit(int bytes) implements Frame {}

    record Ask(int bytes) implements Frame {}

    record Grant() implements Frame {}

    /** All blocks through this one are durable in the log. */
    record Staged(long sequence) implements Frame {}

    /** All blocks through this one are in the warehouse, less {@code rejected} rows of this very block. */
    record Loaded(long sequence, long rejected) implements Frame {}

    /** The staging area's last word: trying again would not help. */
    record Refusal(Fault fault, String reason) implements Frame {
        public static Refusal of(FreshetException cause) {
            return new Refusal(cause.fault(), cause.getMessage());
        }
    }

    /** Why rows do not reach the warehouse for now, such as a halted group. An empty reason says that they do again. */
    record Stalled(String reason) implements Frame {
        @Override
        public int sinceVersion() {
            return 2;
        }
    }

    record Heartbeat() implements Frame {}

    /**
     * A reading of the staging area's monotonic clock, which invites {@link Progress}. A sender counts on from it with
     * its own monotonic clock, so the two machines need not agree on the time, and a delay can only make a moment older.
     */
    record Clock(long nanos) implements Frame {
        @Override
        public int sinceVersion() {
            return 2;
        }
    }

    /** How far some sources are staged, by the staging area's {@link Clock}. It never enters the log. */
    record Progress(List<SourceProgress> sources) implements Frame {
        /** So many fit in a frame, however long their reasons are. */
        public static final int MAX_SOURCES = 8;
    }
}
