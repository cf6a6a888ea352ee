package dev.freshet.adsa.ingest;

import dev.freshet.adsa.log.BlockIntake;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.wire.Frame;
import dev.freshet.transport.SocketListener;
import io.netty.channel.Channel;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.timeout.IdleStateHandler;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Listens for senders: an {@link IngestProtocol} on one Netty thread. */
public final class IngestServer implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 2_000;
    /** Answers are a few bytes each, so a sender with this many unread has stopped listening. */
    private static final WriteBufferWaterMark UNREAD_ANSWERS = new WriteBufferWaterMark(128 << 10, 256 << 10);

    private final SocketListener listener;
    private final IngestProtocol ingest;
    private final InetSocketAddress address;
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    private IngestServer(
            InetSocketAddress wanted,
            BlockIntake log,
            @Nullable ProgressListener progress,
            List<SourceSpec> sources,
            IngestSecurity security) {
        this.listener = new SocketListener("freshet-ingest", security.tls(), MAX_CONNECTIONS);
        this.ingest = new IngestProtocol(log, progress, sources, security, listener::runUnlessClosed);
        this.address = listener.listen(wanted, "senders", "--listen", this::accept);
    }

    /**
     * Listens on the address; port 0 picks a free one. Close it before the log. With a listener, it also asks senders
     * for their progress.
     */
    public static IngestServer start(
            InetSocketAddress address,
            BlockIntake log,
            @Nullable ProgressListener progress,
            List<SourceSpec> sources,
            IngestSecurity security) {
        return new IngestServer(address, log, progress, sources, security);
    }

    public InetSocketAddress address() {
        return address;
    }

    /** Goes on under another plan, and returns once every session that does not fit it is detached from the log. */
    public void replan(List<SourceSpec> sources, IngestSecurity security, @Nullable ProgressListener progress) {
        listener.useTls(security.tls());
        CompletableFuture<Void> done =
                CompletableFuture.runAsync(() -> ingest.replan(sources, security, progress), listener::runUnlessClosed);
        CompletableFuture.anyOf(done, closed).join();
    }

    /** Hangs up on all senders. They keep what was not staged, and send it to the next server. */
    @Override
    public void close() {
        listener.close();
        closed.complete(null);
    }

    private void accept(Channel channel) {
        channel.config().setWriteBufferWaterMark(UNREAD_ANSWERS);
        channel.pipeline()
                .addLast(new IdleStateHandler(Frame.SILENCE_SECONDS, Frame.HEARTBEAT_SECONDS, 0))
                .addLast(new SenderSocket(channel, ingest));
    }
}
