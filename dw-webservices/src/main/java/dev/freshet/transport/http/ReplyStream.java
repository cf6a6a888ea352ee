package dev.freshet.transport.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.channels.ClosedChannelException;
import java.util.function.Supplier;

/**
 * Takes a streamed body from a handler's thread. It sends each full block and waits until the socket has taken it, so a
 * reply of any length needs one block of memory. A body that fills no block is left for the caller to send whole.
 */
final class ReplyStream extends OutputStream {
    private static final int BLOCK_BYTES = 64 << 10;

    private final Channel channel;
    private final Supplier<HttpResponse> head;
    private final ByteArrayOutputStream unsent = new ByteArrayOutputStream(1 << 10);
    private boolean started;

    ReplyStream(Channel channel, Supplier<HttpResponse> head) {
        this.channel = channel;
        this.head = head;
    }

    @Override
    public void write(int value) throws IOException {
        unsent.write(value);
        sendIfFull();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        unsent.write(bytes, offset, length);
        sendIfFull();
    }

    /** Whether the head has been sent. */
    boolean hasStarted() {
        return started;
    }

    byte[] unsent() {
        return unsent.toByteArray();
    }

    private void sendIfFull() throws IOException {
        if (unsent.size() >= BLOCK_BYTES) {
            if (!started) {
                started = true;
                send(head.get());
            }
            send(new DefaultHttpContent(Unpooled.wrappedBuffer(unsent())));
            unsent.reset();
        }
    }

    private void send(Object part) throws IOException {
        if (!channel.isOpen()) {
            throw new ClosedChannelException();
        }
        try {
            ChannelFuture sent = channel.writeAndFlush(part).await();
            if (!sent.isSuccess()) {
                throw new IOException("the client has left", sent.cause());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the server is stopping");
        }
    }
}
