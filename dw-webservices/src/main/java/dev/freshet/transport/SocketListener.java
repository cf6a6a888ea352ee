package dev.freshet.transport;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Heap;
import dev.freshet.records.net.Addresses;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** A port on one Netty thread, with TLS if asked, and a bound on its connections. */
public final class SocketListener implements AutoCloseable {
    private final EventLoopGroup loop;
    private final ChannelGroup connections;
    private volatile @Nullable SSLContext tls;
    private final int maxConnections;

    /** Connections past the bound are closed as they come. */
    public SocketListener(String threadName, @Nullable SSLContext tls, int maxConnections) {
        this.loop = new MultiThreadIoEventLoopGroup(
                1, new DefaultThreadFactory(threadName, true), NioIoHandler.newFactory());
        this.connections = new DefaultChannelGroup(loop.next());
        this.tls = tls;
        this.maxConnections = maxConnections;
    }

    /**
     * Starts listening, and returns the address, with the port that was picked for port 0.
     *
     * @param purpose ends the phrase "cannot listen for"
     * @param option the command's option that chooses the address
     * @param protocol adds its handlers to each new connection
     */
    public InetSocketAddress listen(
            InetSocketAddress wanted, String purpose, String option, Consumer<Channel> protocol) {
        ChannelFuture bound = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel, protocol);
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
                    "cannot listen for " + purpose + " on " + Addresses.format(wanted) + ": " + reason
                            + "; choose another address with " + option,
                    bound.cause());
        }
        return new InetSocketAddress(
                wanted.getAddress(), ((InetSocketAddress) bound.channel().localAddress()).getPort());
    }

    /** Whether more than half of the allowed connections are open, so that idle ones should not be kept. */
    public boolean isCrowded() {
        return connections.size() > maxConnections / 2;
    }

    /** Serves new connections with another certificate. To turn TLS on or off, it closes those that are open. */
    public void useTls(@Nullable SSLContext context) {
        boolean toggled = (tls == null) != (context == null);
        tls = context;
        if (toggled) {
            connections.close().awaitUninterruptibly();
        }
    }

    /** Runs work on the connections' thread, or drops it if they are gone. */
    public void runUnlessClosed(Runnable work) {
        try {
            loop.execute(() -> runWatched(work));
        } catch (RejectedExecutionException closed) {
            // The connection that it was for is gone, and the caller must go on.
        }
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    /** Netty would only log what a task throws. */
    private static void runWatched(Runnable work) {
        try {
            work.run();
        } catch (OutOfMemoryError e) {
            Heap.escalateIfRanOut(e);
        }
    }

    private void accept(Channel channel, Consumer<Channel> protocol) {
        if (connections.size() >= maxConnections) {
            var unused = channel.close();
            return;
        }
        connections.add(channel);
        SSLContext context = tls;
        if (context != null) {
            SSLEngine engine = context.createSSLEngine();
            engine.setUseClientMode(false);
            channel.pipeline().addLast(new SslHandler(engine));
        }
        protocol.accept(channel);
    }
}
