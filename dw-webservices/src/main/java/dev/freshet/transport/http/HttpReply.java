package dev.freshet.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;

/** The answer to a request. */
public final class HttpReply {
    private static final String OWN_FILES_ONLY = "default-src 'none'; script-src 'self'; style-src 'self'; "
            + "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private final int status;
    private final String contentType;
    private final byte[] body;

    /** The body is in UTF-8. */
    public HttpReply(int status, String contentType, byte[] body) {
        this.status = status;
        this.contentType = contentType;
        this.body = body;
    }

    /** Status 200, and the value by the rules of {@link JsonBodies}. */
    public static HttpReply json(Object value) {
        return json(200, value);
    }

    public static HttpReply json(int status, Object value) {
        return new HttpReply(status, "application/json", JsonBodies.write(value));
    }

    public static HttpReply text(int status, String contentType, String body) {
        return new HttpReply(status, contentType, body.getBytes(UTF_8));
    }

    static HttpReply of(HttpRefusal refusal) {
        return text(refusal.status(), "text/plain", refusal.getMessage() + "\n");
    }

    FullHttpResponse toResponse() {
        FullHttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), Unpooled.wrappedBuffer(body));
        response.headers()
                .set("Content-Type", contentType + "; charset=utf-8")
                .setInt("Content-Length", body.length)
                .set("Connection", "close")
                .set("Cache-Control", "no-store")
                // A page from elsewhere sends no Origin when it frames a reply or takes it for a script or an image.
                .set("Content-Security-Policy", OWN_FILES_ONLY)
                .set("Cross-Origin-Resource-Policy", "same-origin")
                .set("X-Content-Type-Options", "nosniff");
        if (status == 401) {
            response.headers().set("WWW-Authenticate", "Bearer");
        } else if (status == 503) {
            response.headers().set("Retry-After", "1");
        }
        return response;
    }
}
