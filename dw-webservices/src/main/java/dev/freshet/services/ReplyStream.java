package dev.freshet.services;

import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** The body of a reply. A short one goes in one piece, however often its writer flushes; a long one goes in chunks. */
final class ReplyStream extends OutputStream {
    private static final int LONGEST_HELD_BYTES = 64 << 10;
    private static final long CHUNKED = 0;

    private final HttpExchange exchange;
    private final int status;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream(1 << 10);
    private boolean started;

    ReplyStream(HttpExchange exchange, int status) {
        this.exchange = exchange;
        this.status = status;
    }

    @Override
    public void write(int value) throws IOException {
        (started ? exchange.getResponseBody() : held).write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!started && held.size() + length > LONGEST_HELD_BYTES) {
            start(CHUNKED);
        }
        (started ? exchange.getResponseBody() : held).write(bytes, offset, length);
    }

    void finish() throws IOException {
        if (!started) {
            start(held.size());
        }
    }

    private void start(long length) throws IOException {
        started = true;
        exchange.sendResponseHeaders(status, length);
        held.writeTo(exchange.getResponseBody());
    }
}
