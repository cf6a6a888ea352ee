package dev.freshet.warehouse.soap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A proxy on loopback that records what passes, and can cut a connection just before a commit's reply. */
final class Wiretap implements AutoCloseable {
    final AtomicInteger connections = new AtomicInteger();
    final AtomicInteger commitRepliesToLose = new AtomicInteger();
    final ByteArrayOutputStream requests = new ByteArrayOutputStream();
    final ByteArrayOutputStream replies = new ByteArrayOutputStream();

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final int servicesPort;

    Wiretap(URI services) throws IOException {
        this.servicesPort = services.getPort();
        threads.execute(this::accept);
    }

    URI address() {
        return URI.create("http://localhost:" + listener.getLocalPort());
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket services = new Socket(InetAddress.getLoopbackAddress(), servicesPort);
                connections.incrementAndGet();
                threads.execute(() -> pump(client, services, requests));
                threads.execute(() -> pump(services, client, replies));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private void pump(Socket from, Socket to, ByteArrayOutputStream record) {
        byte[] buffer = new byte[64 << 10];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                boolean isCommitReply = new String(buffer, 0, count, ISO_8859_1).contains("<commitResponse");
                if (isCommitReply && commitRepliesToLose.getAndDecrement() > 0) {
                    return;
                }
                record.write(buffer, 0, count);
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException closed) {
            // The other direction has closed both sockets.
        }
    }
}
