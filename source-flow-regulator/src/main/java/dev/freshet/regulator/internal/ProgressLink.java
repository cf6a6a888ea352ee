package dev.freshet.regulator.internal;

import dev.freshet.records.wire.Frame;
import dev.freshet.records.wire.SourceProgress;
import java.time.Duration;
import java.util.List;

/** A connection that carries no blocks, only reports of how far live sources have been read. */
public final class ProgressLink implements AutoCloseable {
    private static final Duration LONGEST_CLOSE = Duration.ofSeconds(1);

    private final SenderLink link;

    /** Starts to connect. The sender's name serves only to check the token. */
    public ProgressLink(Endpoint endpoint, String sender, Duration patience) {
        Frame.Hello hello = new Frame.Hello(Frame.VERSION, sender, 0, endpoint.tokenOrNone(), false, false);
        this.link = SenderLink.open(endpoint, hello, new MemoryOutbox(), patience, null);
    }

    /** Returns at once while the staging area is connected. Throws once it has refused, or the patience has run out. */
    public void awaitConnected() throws InterruptedException {
        link.requireAlive();
        link.await(BlockShipper::isWelcomed, SenderLink.FOR_EVER);
    }

    /** As {@link SenderLink#report}. */
    public void report(List<SourceProgress> sources) {
        link.report(sources);
    }

    /** Gives the last report a moment to leave. */
    @Override
    public void close() {
        link.close();
        SenderLink.awaitWritten(LONGEST_CLOSE);
    }
}
