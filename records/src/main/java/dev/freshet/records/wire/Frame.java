package dev.freshet.records.wire;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.net.Secret;

/**
 * One message between a sender and the staging area.
 *
 * <p>A block is sent only on credit. Each connection has a little standing {@link Credit}, so a small block goes at
 * once. For a block that this does not cover the sender {@link Ask asks}, and sends no block until the {@link Grant}.
 */
public sealed interface Frame {
    /** Either side sends a heartbeat when it has been silent this long. */
    int HEARTBEAT_SECONDS = 5;

    /** Either side hangs up when it has heard nothing this long. */
    int SILENCE_SECONDS = 30;

    /**
     * The sender's first frame.
     *
     * @param run random for each start of the sender; it tells a reconnect from a second process
     * @param token empty if it has none
     */
    record Hello(String sender, long run, Secret token) implements Frame {}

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

    record Heartbeat() implements Frame {}
}
