package dev.freshet.adsa.ingest;

import dev.freshet.records.Heap;
import dev.freshet.records.wire.Frame;
import dev.freshet.records.wire.FrameCodec;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import java.io.IOException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries one {@link SenderSession} over a socket, and ends it when the sender falls silent or stops listening. */
final class SenderSocket extends SimpleChannelInboundHandler<ByteBuf> implements IngestProtocol.Wire {
    private static final Logger LOG = LoggerFactory.getLogger(SenderSocket.class);
    private static final long HELLO_SECONDS = 10;
    private static final long LINGER_SECONDS = 2;

    private final Channel channel;
    private final SenderSession session;
    private Future<?> deadline;
    private boolean refused;

    SenderSocket(Channel channel, IngestProtocol ingest) {
        this.channel = channel;
        this.session = ingest.accept(this);
        this.deadline = channel.eventLoop().schedule(this::closeIfStranger, HELLO_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public void send(Frame frame) {
        refused |= frame instanceof Frame.Refusal;
        // A write that fails closes the channel, which is handled there.
        var unused = channel.writeAndFlush(Unpooled.wrappedBuffer(FrameCodec.write(frame)));
    }

    @Override
    public void close() {
        // Closing over unread blocks resets the connection, which could take a refusal with it.
        deadline.cancel(false);
        deadline = channel.eventLoop().schedule(this::hangUp, refused ? LINGER_SECONDS : 0, TimeUnit.SECONDS);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
        session.received(bytes.nioBuffer());
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent idle && idle.state() == IdleState.WRITER_IDLE) {
            session.send(new Frame.Heartbeat());
        } else if (event instanceof IdleStateEvent) {
            session.close();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (!channel.isWritable()) {
            hangUp();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        Heap.escalateIfRanOut(failure);
        // Resets and failed handshakes are routine, and the sender reports them.
        if (!(failure instanceof IOException || failure.getCause() instanceof IOException)) {
            LOG.error("dropped the connection from {}", channel.remoteAddress(), failure);
        }
        session.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        session.close();
        deadline.cancel(false);
    }

    private void hangUp() {
        var unused = channel.close();
    }

    private void closeIfStranger() {
        if (!session.isAdmitted()) {
            session.close();
        }
    }
}
