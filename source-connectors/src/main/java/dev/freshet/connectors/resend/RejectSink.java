package dev.freshet.connectors.resend;

import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;

/** Takes the standing rejects of a file's lines, oldest first. */
public interface RejectSink {
    void unreadable(Reject.Id id, String text);

    /** {@code row} is one row with the source's columns. */
    void rejectedByStep(Reject.Id id, RowPack row);
}
