package dev.freshet.transport.http;

import dev.freshet.records.Heap;
import dev.freshet.transport.SocketListener;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection, which serves its requests one at a time and in order. Each request is admitted by its own head, and
 * its whole body is read before a handler runs, so a slow client holds no thread.
 *
 * <p>What arrives too early waits in a backlog, and the socket is not read while there is one. All fields belong to the
 * event loop; only {@link #reply} runs on a handler's thread.
 */
final class HttpConnection extends ChannelInboundHandlerAdapter {
    /** What a server's connections share. */
    record Shared(
            RouteTable routes,
            HandlerPools handlers,
            SocketListener listener,
            Semaphore bodyBudget,
            ServerLimits limits) {}

    private enum Phase {
        READING,
        AWAITING_MEMORY,
        ANSWERING,
        /** Nothing more is served, and what arrives is dropped. */
        CLOSING
    }

    private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);
    private static final int MAX_LINE_BYTES = 4 << 10;
    private static final int MAX_HEADERS_BYTES = 8 << 10;
    private static final Duration MEMORY_RETRY_PAUSE = Duration.ofMillis(20);
    private static final int MAX_MEMORY_RETRIES = 100;

    private final Channel channel;
    private final Shared shared;
    private final ServerLimits limits;
    private final Deque<HttpObject> backlog = new ArrayDeque<>();
    private Phase phase = Phase.READING;
    private Future<?> timer = CompletableFuture.completedFuture(null);

    /** The request whose body is arriving. */
    private @Nullable RouteRequest arriving;

    private boolean isHeadRequest;
    private long bodyDeadlineNanos;
    private int memoryRetries;

    private HttpConnection(Channel channel, Shared shared) {
        this.channel = channel;
        this.shared = shared;
        this.limits = shared.limits();
    }

    static void begin(Channel channel, Shared shared) {
        HttpDecoderConfig sizes = new HttpDecoderConfig()
                .setMaxInitialLineLength(MAX_LINE_BYTES)
                .setMaxHeaderSize(MAX_HEADERS_BYTES)
                .setMaxChunkSize(RequestBody.BLOCK_BYTES);
        HttpConnection connection = new HttpConnection(channel, shared);
        channel.pipeline().addLast(new HttpRequestDecoder(sizes), new HttpResponseEncoder(), connection);
        connection.closeAfter(shared.limits().headTime());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object part) {
        if (phase != Phase.CLOSING && part instanceof HttpObject http) {
            backlog.add(http);
            readBacklog();
        } else {
            ReferenceCountUtil.release(part);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        stopServing();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        fail(failure);
    }

    private void readBacklog() {
        try {
            while (phase == Phase.READING && !backlog.isEmpty()) {
                HttpObject part = backlog.remove();
                try {
                    read(part);
                } finally {
                    ReferenceCountUtil.release(part);
                }
            }
        } catch (HttpRefusal refusal) {
            refuse(refusal);
        }
        channel.config().setAutoRead(backlog.isEmpty() && phase != Phase.AWAITING_MEMORY);
    }

    private void read(HttpObject part) throws HttpRefusal {
        isHeadRequest = part instanceof HttpRequest head ? head.method().equals(HttpMethod.HEAD) : isHeadRequest;
        requireWellFormed(part.decoderResult().cause());
        if (part instanceof HttpRequest head) {
            arriving = shared.routes().admit(head, new RequestBody(shared.bodyBudget()));
            arriving.route().requireFits(HttpUtil.getContentLength(head, 0L));
            bodyDeadlineNanos = System.nanoTime() + limits.bodyTime().toNanos();
            awaitBody();
            if (HttpUtil.is100ContinueExpected(head)) {
                var unused = channel.writeAndFlush(
                        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
            }
        }
        if (part instanceof HttpContent piece && arriving != null) {
            append(arriving, piece);
        }
    }

    private void append(RouteRequest request, HttpContent piece) throws HttpRefusal {
        request.route()
                .requireFits((long) request.content().size() + piece.content().readableBytes());
        if (!request.content().tryAppend(piece.content())) {
            awaitMemory(piece);
            return;
        }
        memoryRetries = 0;
        if (piece instanceof LastHttpContent) {
            // From here on, the body is the handler's to release.
            arriving = null;
            phase = Phase.ANSWERING;
            timer.cancel(false);
            boolean keepAlive =
                    HttpUtil.isKeepAlive(request.head()) && !shared.listener().isCrowded();
            shared.handlers().answer(request.route(), request, reply -> reply(request, reply, keepAlive));
        } else {
            awaitBody();
        }
    }

    private void awaitBody() {
        long nanosLeft = bodyDeadlineNanos - System.nanoTime();
        closeAfter(Duration.ofNanos(Math.min(nanosLeft, limits.stallTime().toNanos())));
    }

    /** Other requests usually finish within moments, and a short wait costs less than sending the body again. */
    private void awaitMemory(HttpContent piece) throws HttpRefusal {
        if (++memoryRetries > MAX_MEMORY_RETRIES) {
            throw new HttpRefusal(503, "too many large requests at once; try again");
        }
        backlog.addFirst(piece.retain());
        phase = Phase.AWAITING_MEMORY;
        setTimer(MEMORY_RETRY_PAUSE, this::resumeReading);
    }

    private void resumeReading() {
        phase = Phase.READING;
        readBacklog();
    }

    private void reply(RouteRequest request, HttpReply reply, boolean keepAlive) {
        Runnable ending;
        try {
            HttpReply.BodyWriter writer = reply.writer();
            ending = writer == null
                    ? () -> finish(sendWhole(reply, reply.body(), keepAlive), keepAlive)
                    : stream(request.head(), reply, writer, keepAlive);
        } catch (IOException | RuntimeException | Error e) {
            // A reply that lacks its last chunk tells the client that it was cut short.
            ending = () -> fail(e);
        }
        request.content().release();
        shared.listener().runUnlessClosed(ending);
    }

    /** Sends the full blocks of a body, and returns what sends the rest from the event loop. */
    private Runnable stream(HttpRequest request, HttpReply reply, HttpReply.BodyWriter writer, boolean keepAlive)
            throws IOException {
        // HTTP/1.0 has no chunks, so there the end of the connection marks the end of the body.
        boolean chunked = !request.protocolVersion().equals(HttpVersion.HTTP_1_0);
        ReplyStream out = new ReplyStream(channel, () -> {
            HttpResponse head = head(reply, keepAlive && chunked);
            HttpUtil.setTransferEncodingChunked(head, chunked);
            return head;
        });
        writer.writeTo(out);
        byte[] rest = out.unsent();
        return out.hasStarted()
                ? () -> finish(sendLast(rest), keepAlive && chunked)
                : () -> finish(sendWhole(reply, rest, keepAlive), keepAlive);
    }

    private ChannelFuture sendWhole(HttpReply reply, byte[] body, boolean keepAlive) {
        closeAfter(limits.stallTime());
        HttpResponse head = head(reply, keepAlive);
        head.headers().setInt("Content-Length", body.length);
        var unused = channel.write(head);
        return sendLast(isHeadRequest ? new byte[0] : body);
    }

    private ChannelFuture sendLast(byte[] bytes) {
        return channel.writeAndFlush(new DefaultLastHttpContent(Unpooled.wrappedBuffer(bytes)));
    }

    private void finish(ChannelFuture sending, boolean keepAlive) {
        var unused = sending.addListener(sent -> {
            if (sent.isSuccess() && keepAlive && phase == Phase.ANSWERING) {
                closeAfter(limits.idleTime());
                resumeReading();
            } else {
                close();
            }
        });
    }

    /**
     * Ends the connection, because the rest of the request is not read. Only the output is shut at first: closing with
     * a body still on its way would reset the connection, and the client would never see the reason.
     */
    private void refuse(HttpRefusal refusal) {
        Duration linger = arriving == null ? limits.headTime() : limits.stallTime();
        stopServing();
        HttpReply reply = HttpReply.of(refusal);
        var unused = sendWhole(reply, reply.body(), false).addListener(sent -> {
            var unusedOutcome = ((DuplexChannel) channel).shutdownOutput();
        });
        closeAfter(linger);
    }

    private void fail(Throwable failure) {
        Heap.escalateIfRanOut(failure);
        // Any stranger can cause a failure, so it must not fill the log.
        LOG.debug("an HTTP connection has failed", failure);
        close();
    }

    private void close() {
        stopServing();
        var unused = channel.close();
    }

    private void stopServing() {
        phase = Phase.CLOSING;
        timer.cancel(false);
        backlog.forEach(ReferenceCountUtil::release);
        backlog.clear();
        if (arriving != null) {
            arriving.content().release();
            arriving = null;
        }
    }

    private void closeAfter(Duration time) {
        setTimer(time, this::close);
    }

    private void setTimer(Duration time, Runnable action) {
        timer.cancel(false);
        if (channel.isOpen()) {
            timer = channel.eventLoop().schedule(action, time.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private static HttpResponse head(HttpReply reply, boolean keepAlive) {
        HttpResponse head = reply.head();
        head.headers().set("Connection", keepAlive ? "keep-alive" : "close");
        return head;
    }

    private static void requireWellFormed(@Nullable Throwable flaw) throws HttpRefusal {
        if (flaw instanceof TooLongHttpLineException) {
            throw new HttpRefusal(414, "a request's first line may have " + (MAX_LINE_BYTES >> 10) + " KiB");
        } else if (flaw instanceof TooLongHttpHeaderException) {
            throw new HttpRefusal(431, "a request's headers may have " + (MAX_HEADERS_BYTES >> 10) + " KiB");
        } else if (flaw != null) {
            throw new HttpRefusal(400, "the request is not HTTP");
        }
    }
}
