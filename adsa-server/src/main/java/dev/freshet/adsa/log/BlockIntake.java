package dev.freshet.adsa.log;

import dev.freshet.records.wire.Frame;

/**
 * Takes blocks from senders' connections. No call waits: acknowledgements and refusals are sent to the {@link Peer}
 * later.
 */
public interface BlockIntake {
    /** Makes the peer its sender's one connection, and welcomes it. */
    void attach(Peer peer);

    /** Offers a block that is known to decode. {@code released} runs once the log no longer holds it in memory. */
    void offer(Peer peer, byte[] block, Runnable released);

    /** Forgets the peer, with its unfinished transaction. */
    void detach(Peer peer);

    /** A sender's connection. The log calls it on its own thread, and must not be kept waiting. */
    interface Peer {
        String sender();

        /** The same for all connections of one process. */
        long run();

        /** A refusal also ends the connection. */
        void reply(Frame frame);

        void hangUp();
    }
}
