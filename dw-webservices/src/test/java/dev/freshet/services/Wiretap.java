package dev.freshet.services;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.testing.TcpProxy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;

/** A proxy on loopback that records what passes, and can cut a connection just before a commit's reply. */
public final class Wiretap implements AutoCloseable {
    final AtomicInteger commitRepliesToLose = new AtomicInteger();
    public final ByteArrayOutputStream requests = new ByteArrayOutputStream();
    public final ByteArrayOutputStream replies = new ByteArrayOutputStream();

    private final TcpProxy proxy;

    public Wiretap(URI services) throws IOException {
        proxy = new TcpProxy(
                services.getHost(),
                services.getPort(),
                (from, to) -> pump(from, to, requests),
                (from, to) -> pump(from, to, replies));
    }

    public URI address() {
        return URI.create("http://localhost:" + proxy.port());
    }

    public int connections() {
        return proxy.accepted();
    }

    @Override
    public void close() throws IOException {
        proxy.close();
    }

    private void pump(Socket from, Socket to, ByteArrayOutputStream record) throws IOException {
        byte[] buffer = new byte[64 << 10];
        InputStream in = from.getInputStream();
        for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
            boolean isCommitReply = new String(buffer, 0, count, ISO_8859_1).contains("<commitResponse");
            if (isCommitReply && commitRepliesToLose.getAndDecrement() > 0) {
                return;
            }
            record.write(buffer, 0, count);
            to.getOutputStream().write(buffer, 0, count);
        }
    }
}
