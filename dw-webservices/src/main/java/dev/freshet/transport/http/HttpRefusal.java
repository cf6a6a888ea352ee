package dev.freshet.transport.http;

/** An HTTP request that is turned away, with a status and one line that says why. */
public final class HttpRefusal extends Exception {
    private final int status;

    public HttpRefusal(int status, String reason) {
        super(reason, null, false, false);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
