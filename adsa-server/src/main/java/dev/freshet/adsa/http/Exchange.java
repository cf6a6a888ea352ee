package dev.freshet.adsa.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.Heap;
import dev.freshet.records.net.HttpRefusal;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection: it answers the head of the first request, keeps nothing that follows, and hangs up. */
final class Exchange extends SimpleChannelInboundHandler<HttpRequest> {
    private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);
    private static final int MAX_LINE_BYTES = 4 << 10;
    private static final int MAX_HEADERS_BYTES = 8 << 10;

    private final Routes routes;
    private boolean answered;

    private Exchange(Routes routes) {
        this.routes = routes;
    }

    static void begin(Channel channel, Routes routes, Duration life) {
        Runnable hangUp = () -> {
            var unusedOutcome = channel.close();
        };
        Future<?> deadline = channel.eventLoop().schedule(hangUp, life.toMillis(), TimeUnit.MILLISECONDS);
        var unused = channel.closeFuture().addListener(closed -> deadline.cancel(false));
        HttpDecoderConfig limits =
                new HttpDecoderConfig().setMaxInitialLineLength(MAX_LINE_BYTES).setMaxHeaderSize(MAX_HEADERS_BYTES);
        channel.pipeline().addLast(new HttpServerCodec(limits), new Exchange(routes));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
        if (!answered) {
            answered = true;
            var unused = context.writeAndFlush(response(answer(request))).addListener(ChannelFutureListener.CLOSE);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        Heap.escalateIfRanOut(failure);
        // Any stranger can cause one, so it must not fill the log.
        LOG.debug("an HTTP connection has failed", failure);
        var unused = context.close();
    }

    private Reply answer(HttpRequest request) {
        try {
            requireWellFormed(request.decoderResult().cause());
            return routes.answer(request);
        } catch (HttpRefusal refusal) {
            return Reply.of(refusal);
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

    private static FullHttpResponse response(Reply reply) {
        HttpResponseStatus status = HttpResponseStatus.valueOf(reply.status());
        byte[] body = reply.body().getBytes(UTF_8);
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body));
        response.headers()
                .set("Content-Type", reply.contentType() + "; charset=utf-8")
                .setInt("Content-Length", body.length)
                .set("Connection", "close")
                .set("Cache-Control", "no-store")
                // A page from elsewhere sends no Origin when it frames a reply or takes it for a script or an image.
                .set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
                .set("Cross-Origin-Resource-Policy", "same-origin")
                .set("X-Content-Type-Options", "nosniff");
        if (status.equals(HttpResponseStatus.UNAUTHORIZED)) {
            response.headers().set("WWW-Authenticate", "Bearer");
        } else if (status.equals(HttpResponseStatus.METHOD_NOT_ALLOWED)) {
            response.headers().set("Allow", "GET, HEAD");
        }
        return response;
    }
}
