package dev.freshet.adsa.ingest;

import dev.freshet.adsa.log.StagingLog;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.wire.Frame;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** Listens for senders: an {@link Ingest} on one Netty thread. */
public final class IngestServer implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 2_000;
    /** Answers are a few bytes each, so a sender with this many unread has stopped listening. */
    private static final WriteBufferWaterMark UNREAD_ANSWERS = new WriteBufferWaterMark(128 << 10, 256 << 10);

    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("freshet-ingest", true), NioIoHandler.newFactory());
    private final ChannelGroup connections = new DefaultChannelGroup(loop.next());
    private final Ingest ingest;
    private final InetSocketAddress address;

    private IngestServer(InetSocketAddress wanted, StagingLog log, List<SourceSpec> sources, IngestSecurity security) {
        this.ingest = new Ingest(log.intake(), sources, security, this::runUnlessClosed);
        this.address = listen(wanted);
    }

    /** Listens on the address; port 0 picks a free one. Close it before the log. */
    public static IngestServer start(
            InetSocketAddress address, StagingLog log, List<SourceSpec> sources, IngestSecurity security) {
        return new IngestServer(address, log, sources, security);
    }

    public InetSocketAddress address() {
        return address;
    }

    /** Hangs up on all senders. They keep what was not staged, and send it to the next server. */
    @Override
    public void close() {
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private InetSocketAddress listen(InetSocketAddress wanted) {
        ChannelFuture bound = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNREAD_ANSWERS)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel);
                    }
                })
                .bind(wanted)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            close();
            String reason =
                    wanted.isUnresolved() ? "no such host" : bound.cause().getMessage();
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    "cannot listen for senders on " + Addresses.format(wanted) + ": " + reason
                            + "; choose another address with --listen",
                    bound.cause());
        }
        return new InetSocketAddress(
                wanted.getAddress(), ((InetSocketAddress) bound.channel().localAddress()).getPort());
    }

    private void accept(Channel channel) {
        if (connections.size() >= MAX_CONNECTIONS) {
            // The sender backs off and tries again.
            var unused = channel.close();
            return;
        }
        connections.add(channel);
        SSLContext tls = ingest.security.tls();
        if (tls != null) {
            SSLEngine engine = tls.createSSLEngine();
            engine.setUseClientMode(false);
            channel.pipeline().addLast(new SslHandler(engine));
        }
        channel.pipeline()
                .addLast(new IdleStateHandler(Frame.SILENCE_SECONDS, Frame.HEARTBEAT_SECONDS, 0))
                .addLast(new SenderSocket(channel, ingest));
    }

    private void runUnlessClosed(Runnable answer) {
        try {
            loop.execute(answer);
        } catch (RejectedExecutionException closed) {
            // The connection that it was for is gone, and the log must go on.
        }
    }
}
