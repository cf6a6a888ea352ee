package dev.freshet.connectors.file;

import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;

/** Knows the lines of a file that stand rejected, and of which nothing is in the warehouse. */
public interface RejectedLines {
    /** For a sender that cannot ask. It still knows the lines that it could not read itself. */
    RejectedLines UNKNOWN = (file, sink) -> {};

    /** Takes the rejects, oldest first. */
    interface Sink {
        void unreadable(Reject.Id id, String text);

        /** {@code row} is one row with the source's columns. */
        void rejectedByStep(Reject.Id id, RowPack row);
    }

    void read(SourceFile file, Sink sink);
}
