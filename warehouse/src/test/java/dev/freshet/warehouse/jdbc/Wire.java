package dev.freshet.warehouse.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.TcpProxy;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;

/** A proxy on loopback that follows MySQL's packets, so as to misbehave at one exact statement. */
final class Wire implements AutoCloseable {
    enum Fault {
        CUT_BEFORE,
        CUT_AFTER,
        /** Passes on the first packet of a {@code LOAD DATA}'s rows, and none after it. */
        CUT_AMID_ROWS,
        /** Answers in the server's place, with a request for a local file. */
        ASK_FOR_FILE
    }

    private record Trap(String statementStart, Fault fault, String file) {}

    private static final int HEADER_BYTES = 4;
    private static final int COM_QUERY = 3;
    private static final int FILE_REQUEST = 0xFB;

    /** The start of every statement that clients have sent. */
    final List<String> statements = new CopyOnWriteArrayList<>();
    /** What clients have sent in answer to a request for a file. */
    final CompletableFuture<String> surrendered = new CompletableFuture<>();

    private final DatabaseServer server;
    private final TcpProxy proxy;
    private final AtomicReference<Trap> armed = new AtomicReference<>();

    Wire(DatabaseServer server) throws IOException {
        this.server = server;
        this.proxy = new TcpProxy(server.host(), server.port(), this::forward, TcpProxy.Relay.VERBATIM);
    }

    String reroute(String url) {
        return url.replace(server.host() + ":" + server.port(), "127.0.0.1:" + proxy.port());
    }

    void once(Fault fault, String statementStart) {
        armed.set(new Trap(statementStart, fault, ""));
    }

    void askForFileOnce(String statementStart, Path file) {
        armed.set(new Trap(statementStart, Fault.ASK_FOR_FILE, file.toString()));
    }

    @Override
    public void close() throws IOException {
        proxy.close();
    }

    private void forward(Socket client, Socket upstream) throws IOException {
        while (true) {
            byte[] packet = readPacket(client);
            Trap trap = trapSprungBy(packet);
            if (trap != null) {
                misbehave(trap, packet, client, upstream);
                return;
            }
            upstream.getOutputStream().write(packet);
        }
    }

    private Trap trapSprungBy(byte[] packet) {
        if (packet.length == HEADER_BYTES || packet[3] != 0 || packet[HEADER_BYTES] != COM_QUERY) {
            return null;
        }
        // Query attributes, which are control characters here, may come first.
        String sql = new String(packet, HEADER_BYTES, Math.min(60, packet.length - HEADER_BYTES), UTF_8).trim();
        statements.add(sql);
        Trap trap = armed.get();
        boolean sprung = trap != null && sql.toUpperCase(Locale.ROOT).startsWith(trap.statementStart());
        return sprung && armed.compareAndSet(trap, null) ? trap : null;
    }

    private void misbehave(Trap trap, byte[] packet, Socket client, Socket upstream) throws IOException {
        if (trap.fault() == Fault.CUT_AFTER) {
            client.close();
            upstream.getOutputStream().write(packet);
        } else if (trap.fault() == Fault.CUT_AMID_ROWS) {
            upstream.getOutputStream().write(packet);
            upstream.getOutputStream().write(readPacket(client));
        } else if (trap.fault() == Fault.ASK_FOR_FILE) {
            byte[] name = trap.file().getBytes(UTF_8);
            client.getOutputStream()
                    .write(new ByteWriter()
                            .writeInt(name.length + 1 | 1 << 24)
                            .writeByte(FILE_REQUEST)
                            .write(name)
                            .toByteArray());
            surrendered.complete(new String(readPacket(client), UTF_8).substring(HEADER_BYTES));
        }
    }

    private static byte[] readPacket(Socket socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        byte[] header = new byte[HEADER_BYTES];
        in.readFully(header);
        byte[] packet = Arrays.copyOf(header, HEADER_BYTES + (LittleEndian.getInt(header, 0) & 0xFF_FFFF));
        in.readFully(packet, HEADER_BYTES, packet.length - HEADER_BYTES);
        return packet;
    }
}
