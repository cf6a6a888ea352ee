package dev.freshet.transport.http;

import dev.freshet.records.Heap;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection: it judges the first request by its head, gathers its body, answers, and hangs up. */
final class HttpConnection extends SimpleChannelInboundHandler<HttpObject> {
    /**
     * What a server's connections share.
     *
     * @param loop the connections' thread. It drops work once the server is closed, which a handler may outlive
     * @param bodyBytes room for the bodies of all requests together
     * @param patience for a request's head, for each piece of its body, and for taking the reply
     */
    record Shared(RouteTable routes, HandlerPools workers, Executor loop, Semaphore bodyBytes, Duration patience) {}

    private record Admitted(
            HttpRoute route, HttpRequest head, Map<String, List<String>> parameters, ByteArrayOutputStream body) {}

    private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);
    private static final int MAX_LINE_BYTES = 4 << 10;
    private static final int MAX_HEADERS_BYTES = 8 << 10;

    private final Channel channel;
    private final Shared shared;
    private Future<?> deadline;
    private String path = "";
    private @Nullable Admitted gathering;
    private boolean heardEnough;

    private HttpConnection(Channel channel, Shared shared) {
        this.channel = channel;
        this.shared = shared;
        deadline = hangUpAfter(channel, shared.patience());
    }

    static void begin(Channel channel, Shared shared) {
        HttpDecoderConfig limits =
                new HttpDecoderConfig().setMaxInitialLineLength(MAX_LINE_BYTES).setMaxHeaderSize(MAX_HEADERS_BYTES);
        channel.pipeline().addLast(new HttpServerCodec(limits), new HttpConnection(channel, shared));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
        if (heardEnough) {
            return;
        }
        try {
            requireWellFormed(part.decoderResult().cause());
            if (part instanceof HttpRequest head) {
                gathering = admit(head);
            }
            if (part instanceof HttpContent content && gathering != null) {
                gather(gathering, content);
            }
        } catch (HttpRefusal refusal) {
            stopListening();
            FullHttpResponse response = HttpReply.of(refusal).toResponse();
            if (refusal.status() == 405) {
                response.headers().set("Allow", shared.routes().methodsAt(path));
            }
            send(response);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        stopListening();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        Heap.escalateIfRanOut(failure);
        // Any stranger can cause one, so it must not fill the log.
        LOG.debug("an HTTP connection has failed", failure);
        var unused = context.close();
    }

    private Admitted admit(HttpRequest head) throws HttpRefusal {
        QueryStringDecoder target = new QueryStringDecoder(head.uri());
        Map<String, List<String>> parameters;
        try {
            path = target.path();
            parameters = target.parameters();
        } catch (IllegalArgumentException e) {
            throw new HttpRefusal(400, "the address has a broken percent escape");
        }
        HttpRoute route = shared.routes().admit(head.method().name(), path, head.headers());
        requireFits(route, HttpUtil.getContentLength(head, 0L));
        if (HttpUtil.is100ContinueExpected(head)) {
            var unused = channel.writeAndFlush(
                    new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        }
        return new Admitted(route, head, parameters, new ByteArrayOutputStream());
    }

    private void gather(Admitted admitted, HttpContent content) throws HttpRefusal {
        int arrived = content.content().readableBytes();
        requireFits(admitted.route(), (long) admitted.body().size() + arrived);
        if (!shared.bodyBytes().tryAcquire(arrived)) {
            throw new HttpRefusal(503, "too many large requests at once; try again");
        }
        admitted.body().writeBytes(ByteBufUtil.getBytes(content.content()));
        if (content instanceof LastHttpContent) {
            // The body's room is now the handler's to give back.
            gathering = null;
            stopListening();
            dispatch(admitted);
        } else {
            renewDeadline();
        }
    }

    private void dispatch(Admitted admitted) {
        HttpRoute route = admitted.route();
        byte[] body = admitted.body().toByteArray();
        RouteRequest request = new RouteRequest(
                route.nameIn(path), admitted.parameters(), admitted.head().headers(), body);
        shared.workers().answer(route, request, reply -> {
            shared.bodyBytes().release(body.length);
            shared.loop().execute(() -> {
                if (channel.isOpen()) {
                    send(reply.toResponse());
                }
            });
        });
    }

    /** Closing with a body still on its way would reset the connection, and the caller would never see why. */
    private void send(FullHttpResponse response) {
        renewDeadline();
        var unused = channel.writeAndFlush(response).addListener(sent -> {
            var unusedOutcome =
                    response.status().code() >= 400 ? ((DuplexChannel) channel).shutdownOutput() : channel.close();
        });
    }

    private void stopListening() {
        heardEnough = true;
        deadline.cancel(false);
        if (gathering != null) {
            shared.bodyBytes().release(gathering.body().size());
            gathering = null;
        }
    }

    private void renewDeadline() {
        deadline.cancel(false);
        deadline = hangUpAfter(channel, shared.patience());
    }

    private static Future<?> hangUpAfter(Channel channel, Duration time) {
        Runnable hangUp = () -> {
            var unused = channel.close();
        };
        return channel.eventLoop().schedule(hangUp, time.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static void requireFits(HttpRoute route, long bodyBytes) throws HttpRefusal {
        if (bodyBytes > route.maxBodyBytes()) {
            throw new HttpRefusal(
                    413,
                    route.maxBodyBytes() == 0
                            ? "this request may have no body"
                            : "this request's body may have " + route.maxBodyBytes() + " bytes");
        }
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
