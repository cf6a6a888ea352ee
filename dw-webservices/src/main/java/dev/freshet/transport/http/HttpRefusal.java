package dev.freshet.transport.http;

/** An HTTP request that is turned away, with a status and one line that says why. */
public final class HttpRefusal extends Exception {
    private final int status;
    private final String allowedMethods;

    public HttpRefusal(int status, String reason) {
        this(status, reason, "");
    }

    private HttpRefusal(int status, String reason, String allowedMethods) {
        super(reason, null, false, false);
        this.status = status;
        this.allowedMethods = allowedMethods;
    }

    /** Status 405, with the methods that the path does take. */
    public static HttpRefusal wrongMethod(String allowedMethods, String reason) {
        return new HttpRefusal(405, reason, allowedMethods);
    }

    public int status() {
        return status;
    }

    String allowedMethods() {
        return allowedMethods;
    }
}
