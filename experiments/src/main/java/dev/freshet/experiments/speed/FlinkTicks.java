package dev.freshet.experiments.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.experiments.rig.RowAgeProbe;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A Flink job that writes what a socket sends it to a table like Freshet's {@code tick}. */
final class FlinkTicks implements AutoCloseable {
    private final PeerProcess flink;
    private final TestDatabase database;
    private final Socket socket;
    private final RowAgeProbe pulse;

    /** @param flush how often Flink's sink writes, such as {@code 5 ms} */
    FlinkTicks(PeerProcess flink, TestDatabase freshets, String flush) throws IOException {
        this.flink = flink;
        database = freshets.server().newDatabase();
        database.execute("create table tick like " + freshets.name() + ".tick");
        try (ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port.setSoTimeout((int) Duration.ofMinutes(1).toMillis());
            flink.start(Map.of("port", port.getLocalPort(), "url", PeerProcess.url(database), "flush", flush), "ticks");
            socket = port.accept();
        }
        socket.setTcpNoDelay(true);
        OutputStream out = socket.getOutputStream();
        pulse = new RowAgeProbe(
                database,
                "tick",
                (first, end) -> out.write(LongStream.range(first, end)
                        .mapToObj(RowAgeProbe::line)
                        .collect(Collectors.joining("\n", "", "\n"))
                        .getBytes(UTF_8)));
    }

    RowAgeProbe pulse() {
        return pulse;
    }

    /** Ends the job by ending its input. */
    @Override
    public void close() throws IOException {
        try (database) {
            socket.close();
            flink.awaitEnd();
        }
    }
}
