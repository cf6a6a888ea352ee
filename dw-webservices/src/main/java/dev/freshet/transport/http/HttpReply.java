package dev.freshet.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** The answer to a request. Its body is either at hand, or streamed by the handler's thread. */
public final class HttpReply {
    /** Writes a streamed body. It is called exactly once, even if the client has left, so it may free what it holds. */
    @FunctionalInterface
    public interface BodyWriter {
        void writeTo(OutputStream out) throws IOException;
    }

    private static final String OWN_FILES_ONLY = "default-src 'none'; script-src 'self'; style-src 'self'; "
            + "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private final int status;
    private final String contentType;
    private final byte[] body;
    private final @Nullable BodyWriter writer;
    private final String allowedMethods;

    /** The body is in UTF-8. */
    public HttpReply(int status, String contentType, byte[] body) {
        this(status, contentType + "; charset=utf-8", body, null, "");
    }

    private HttpReply(int status, String contentType, byte[] body, @Nullable BodyWriter writer, String allowedMethods) {
        this.status = status;
        this.contentType = contentType;
        this.body = body;
        this.writer = writer;
        this.allowedMethods = allowedMethods;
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

    /** A body of any length. The writer is held back to the client's pace. */
    public static HttpReply streamed(int status, String contentType, BodyWriter writer) {
        return new HttpReply(status, contentType, new byte[0], writer, "");
    }

    static HttpReply of(HttpRefusal refusal) {
        byte[] line = (refusal.getMessage() + "\n").getBytes(UTF_8);
        return new HttpReply(refusal.status(), "text/plain; charset=utf-8", line, null, refusal.allowedMethods());
    }

    byte[] body() {
        return body;
    }

    @Nullable
    BodyWriter writer() {
        return writer;
    }

    /** The status and the headers, but for those that depend on how the body is sent. */
    HttpResponse head() {
        HttpResponse response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status));
        response.headers()
                .set("Content-Type", contentType)
                .set("Cache-Control", "no-store")
                // A page from elsewhere sends no Origin when it frames a reply or takes it for a script or an image.
                .set("Content-Security-Policy", OWN_FILES_ONLY)
                .set("Cross-Origin-Resource-Policy", "same-origin")
                .set("X-Content-Type-Options", "nosniff");
        switch (status) {
            case 401 -> response.headers().set("WWW-Authenticate", "Bearer");
            case 405 -> response.headers().set("Allow", allowedMethods);
            case 503 -> response.headers().set("Retry-After", "1");
            default -> {}
        }
        return response;
    }
}
