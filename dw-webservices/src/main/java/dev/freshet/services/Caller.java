package dev.freshet.services;

import java.io.IOException;
import java.time.Duration;
import javax.xml.stream.XMLStreamException;

/** Takes a request to its service and brings the reply back, from any thread. */
interface Caller {
    /** How a call is sent over a network, and how long its reply may take there. */
    enum Mode {
        /** A small part. */
        STAGE(Duration.ofMinutes(1), false),
        /** In chunks, which saves copying it. That costs a millisecond, in which the JDK probes the connection. */
        STAGE_LARGE(Duration.ofMinutes(1), true),
        /** A call that takes longer is taken for lost, and repeated. The repeat waits for it in the database. */
        TRANSACTION(Duration.ofMinutes(10), false),
        /** With no limit: somebody is watching. */
        QUERY(Duration.ZERO, false);

        final int timeoutMillis;
        final boolean chunked;

        Mode(Duration timeout, boolean chunked) {
            this.timeoutMillis = (int) timeout.toMillis();
            this.chunked = chunked;
        }
    }

    interface ReplyReader<T> {
        T read(PayloadReader reply) throws XMLStreamException, IOException;
    }

    <T> T call(ServiceName service, PayloadWriter request, Mode mode, ReplyReader<T> reader);
}
