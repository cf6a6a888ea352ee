package dev.freshet.connectors.file;

import dev.freshet.connectors.resend.RejectSink;

/** Knows the lines of a file that stand rejected, and of which nothing is in the warehouse. */
public interface RejectedLines {
    /** For a sender that cannot ask. It still knows the lines that it could not read itself. */
    RejectedLines UNKNOWN = (file, sink) -> {};

    void read(SourceFile file, RejectSink sink);
}
