package dev.freshet.regulator.internal;

import dev.freshet.records.wire.Frame;
import dev.freshet.records.wire.SourceProgress;
import java.time.Duration;
import java.util.List;

/** A connection that carries no blocks, only reports of how far live sources have been read. */
public final class ProgressLink implements AutoCloseable {
    private static final Duration LONGEST_CLOSE = Duration.ofSeconds(1);

    private final Link link;

    /** Starts to connect. The sender's name serves only to check the token. */
    public ProgressLink(Endpoint endpoint, String sender, Duration patience) {
        Frame.Hello hello = new Frame.Hello(Frame.VERSION, sender, 0, endpoint.tokenOrNone(), false, false);
        this.link = Link.open(endpoint, hello, new Window(), patience, null);
    }

    /** Returns at once while the staging area is connected. Throws once it has refused, or the patience has run out. */
    public void awaitConnected() throws InterruptedException {
        link.requireAlive();
        link.await(Shipper::isWelcomed, Link.FOR_EVER);
    }

    /** As {@link Link#report}. */
    public void report(List<SourceProgress> sources) {
        link.report(sources);
    }

    /** Gives the last report a moment to leave. */
    @Override
    public void close() {
        link.close();
        Link.awaitWritten(LONGEST_CLOSE);
    }
}
