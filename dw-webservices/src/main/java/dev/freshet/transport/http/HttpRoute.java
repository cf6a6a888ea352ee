package dev.freshet.transport.http;

import dev.freshet.records.FreshetException;
import java.io.IOException;

/**
 * A method and a path, who may call them, and the handler that answers.
 *
 * @param path exact, or ending in {@code /*}, which stands for a name: see {@link RouteRequest#name}
 * @param sizeRefusal what a client is told if its body has more than {@code maxBodyBytes}
 */
public record HttpRoute(
        String method, String path, Access access, int maxBodyBytes, String sizeRefusal, Handler handler) {
    /** Who may call a route. Pages from elsewhere never may. */
    public enum Access {
        /** Anybody, because the reply is a file that ships with Freshet. */
        PUBLIC,
        /** Whoever shows the listener's token; anybody if it has none. */
        READERS,
        /** As {@link #READERS}, or with a sender's token. The handler must check what that token is good for. */
        SENDERS,
        /** Whoever shows the listener's token; nobody if it has none. */
        OWNER
    }

    /**
     * Runs on a thread of the route's own, so it may block; it is interrupted when the server closes. A {@link
     * FreshetException} becomes one line of text, with status 400 if it is a wrong usage and 500 otherwise.
     */
    @FunctionalInterface
    public interface Handler {
        HttpReply answer(RouteRequest request) throws HttpRefusal, IOException, InterruptedException;
    }

    /** A route that changes nothing, open to readers. It answers HEAD too. */
    public static HttpRoute get(String path, Handler handler) {
        return new HttpRoute("GET", path, Access.READERS, 0, "this request may have no body", handler);
    }

    /** A route that changes something, open to the owner alone. */
    public static HttpRoute post(String path, int maxBodyBytes, Handler handler) {
        return new HttpRoute(
                "POST",
                path,
                Access.OWNER,
                maxBodyBytes,
                "this request's body may have " + maxBodyBytes + " bytes",
                handler);
    }

    public HttpRoute openTo(Access callers) {
        return new HttpRoute(method, path, callers, maxBodyBytes, sizeRefusal, handler);
    }

    public HttpRoute withSizeRefusal(String reason) {
        return new HttpRoute(method, path, access, maxBodyBytes, reason, handler);
    }

    void requireFits(long bodyBytes) throws HttpRefusal {
        if (bodyBytes > maxBodyBytes) {
            throw new HttpRefusal(413, sizeRefusal);
        }
    }

    boolean serves(String requested) {
        return path.endsWith("/*")
                ? requested.length() >= path.length() && requested.startsWith(path.substring(0, path.length() - 1))
                : requested.equals(path);
    }

    /** What stands in place of the star. */
    String nameIn(String requested) {
        return path.endsWith("/*") ? requested.substring(path.length() - 1) : "";
    }
}
