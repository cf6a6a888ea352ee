package dev.freshet.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands on loopback between a server and its clients, where it can watch their connections or cut them. */
public final class TcpProxy implements AutoCloseable {
    /** Carries one direction of one connection. When it returns or throws, the connection is cut. */
    public interface Relay {
        Relay VERBATIM = (from, to) -> from.getInputStream().transferTo(to.getOutputStream());

        void carry(Socket from, Socket to) throws IOException;
    }

    private interface Job {
        void run() throws IOException;
    }

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private final AtomicInteger accepted = new AtomicInteger();

    public TcpProxy(String host, int port) throws IOException {
        this(host, port, Relay.VERBATIM, Relay.VERBATIM);
    }

    public TcpProxy(String host, int port, Relay requests, Relay replies) throws IOException {
        inBackground(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                accepted.incrementAndGet();
                inBackground(() -> serve(client, host, port, requests, replies));
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** How many connections it has ever had. */
    public int accepted() {
        return accepted.get();
    }

    /** Cuts the connections that are open, and returns how many they were. New ones are served as before. */
    public int cut() throws IOException {
        int count = 0;
        for (Socket client : clients) {
            client.close();
            count++;
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }

    private void serve(Socket client, String host, int port, Relay requests, Relay replies) throws IOException {
        try (client;
                Socket server = new Socket(host, port)) {
            clients.add(client);
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            inBackground(() -> {
                try (client) {
                    replies.carry(server, client);
                }
            });
            requests.carry(client, server);
        } finally {
            clients.remove(client);
        }
    }

    private static void inBackground(Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (IOException closed) {
                // Every job here ends by a socket closing.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
