package dev.freshet.adsa.ingest;

import dev.freshet.records.wire.SourceProgress;

/** Hears what senders say of how far their sources are staged. No call waits. */
public interface ProgressListener {
    /** The monotonic clock by which senders are to give their moments. */
    long nowNanos();

    /** A sender has connected that can report. */
    Reports connected(String sender, boolean sendsBlocks);

    /** The reports of one connection. */
    interface Reports {
        /** It concerns a source that the sender may write. */
        void accept(SourceProgress progress);

        void disconnected();
    }
}
