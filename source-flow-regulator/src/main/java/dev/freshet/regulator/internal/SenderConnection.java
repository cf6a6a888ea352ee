package dev.freshet.regulator.internal;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Heap;
import dev.freshet.records.Messages;
import dev.freshet.records.wire.Frame;
import dev.freshet.records.wire.FrameCodec;
import dev.freshet.records.wire.FrameReader;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/** One try at a socket to the staging area. It carries frames for a {@link SenderLink}, and tells it when that is over. */
final class SenderConnection extends SimpleChannelInboundHandler<ByteBuf> {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;

    private final Endpoint endpoint;
    private final SenderLink link;
    private final FrameReader frames = new FrameReader();
    private String endReason = "it hung up without an answer, as it does when only one side uses TLS";

    private SenderConnection(Endpoint endpoint, SenderLink link) {
        this.endpoint = endpoint;
        this.link = link;
    }

    static Channel open(EventLoop loop, Endpoint endpoint, SenderLink link) {
        InetSocketAddress address = endpoint.address();
        ChannelFuture connecting = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(new IdleStateHandler(Frame.SILENCE_SECONDS, Frame.HEARTBEAT_SECONDS, 0));
                        if (endpoint.tls() != null) {
                            channel.pipeline().addFirst(new SslHandler(checkingEngine(endpoint.tls(), address)));
                        }
                        channel.pipeline().addLast(new SenderConnection(endpoint, link));
                    }
                })
                // By name, since the name may have moved since the last try.
                .connect(address.getHostString(), address.getPort());
        return connecting
                .addListener(outcome -> {
                    if (!outcome.isSuccess()) {
                        link.lost(reason(outcome.cause()));
                    }
                })
                .channel();
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        link.drive(shipper -> shipper.connected(frame -> send(context, frame)));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
        endReason = "it hung up";
        ByteBuffer input = bytes.nioBuffer();
        for (Frame frame = frames.read(input, 0); frame != null; frame = frames.read(input, 0)) {
            link.received(frame);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent idle && idle.state() == IdleState.WRITER_IDLE) {
            send(context, new Frame.Heartbeat());
        } else if (event instanceof IdleStateEvent) {
            hangUp(context, "no answer for " + Frame.SILENCE_SECONDS + " s");
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                link.fail(new FreshetException(
                        Fault.ENVIRONMENT,
                        "the certificate of " + endpoint + " is not trusted: " + reason(cause)
                                + "; trust the certificate that was made for this host",
                        failure));
            }
        }
        if (Heap.ranOut(failure)) {
            // The process may be the source's own, so only the link ends.
            link.fail(new FreshetException(Fault.ENVIRONMENT, "the sender is out of memory; give Java more", failure));
        }
        hangUp(context, reason(failure));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        link.lost(endReason);
    }

    private void hangUp(ChannelHandlerContext context, String reason) {
        if (context.channel().isActive()) {
            endReason = reason;
            var unused = context.close();
        }
    }

    private static void send(ChannelHandlerContext context, Frame frame) {
        // A write that fails closes the channel, which is handled there.
        var unused = context.writeAndFlush(Unpooled.wrappedBuffer(FrameCodec.write(frame)));
    }

    private static SSLEngine checkingEngine(SSLContext tls, InetSocketAddress address) {
        SSLEngine engine = tls.createSSLEngine(address.getHostString(), address.getPort());
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
        return engine;
    }

    private static String reason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        if (root instanceof UnknownHostException) {
            return "no such host";
        } else if (root instanceof NotSslRecordException) {
            return "it does not use TLS";
        }
        return root.getMessage() == null ? root.getClass().getSimpleName() : Messages.printable(root.getMessage());
    }
}
