package dev.freshet.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A real broker that is its own controller, from Kafka's jars, in a JVM of its own on loopback. The build lists those
 * jars in a file, so they are on no test's class path.
 */
public final class KafkaBroker {
    private static final Duration LONGEST_START = Duration.ofMinutes(3);
    /** All that the broker needs of what Kafka's storage tool writes, which would take a JVM of its own. */
    private static final String IDENTITY = """
            version=1
            node.id=1
            cluster.id=ZnJlc2hldC10ZXN0LWNsdQ
            directory.id=ZnJlc2hldC10ZXN0LWRpcg
            """;

    private static final String SETTINGS = """
            process.roles=broker,controller
            node.id=1
            controller.quorum.voters=1@127.0.0.1:$CONTROLLER
            listeners=PLAINTEXT://127.0.0.1:$BROKER,CONTROLLER://127.0.0.1:$CONTROLLER
            advertised.listeners=PLAINTEXT://127.0.0.1:$BROKER
            controller.listener.names=CONTROLLER
            log.dirs=data
            log.cleaner.backoff.ms=100
            log.cleaner.dedupe.buffer.size=2097152
            auto.create.topics.enable=false
            group.initial.rebalance.delay.ms=0
            offsets.topic.num.partitions=1
            offsets.topic.replication.factor=1
            transaction.state.log.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            """;

    private static @Nullable KafkaBroker shared;

    private final Path folder = Files.createTempDirectory("freshet-broker");
    private final int port = Ports.free();
    private final Process process;

    private KafkaBroker(String classPath) throws IOException {
        Files.writeString(
                folder.resolve("broker.properties"),
                SETTINGS.replace("$BROKER", Integer.toString(port))
                        .replace("$CONTROLLER", Integer.toString(Ports.free())));
        Files.writeString(Files.createDirectory(folder.resolve("data")).resolve("meta.properties"), IDENTITY);
        process = launch(classPath);
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    }

    /** The one broker of this JVM's tests, which ends with it. Without its jars the calling test is skipped. */
    public static synchronized KafkaBroker shared() {
        if (shared == null) {
            Path list = Path.of(System.getProperty("freshet.root", "."), "test-support/target/kafka-broker.classpath");
            if (!Files.exists(list)) {
                SharedServers.skip("this test needs Kafka's jars; run once: mvn -pl test-support initialize");
            }
            try {
                KafkaBroker broker = new KafkaBroker(Files.readString(list).strip());
                broker.awaitListening();
                shared = broker;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    /** For {@code bootstrap.servers}. */
    public String address() {
        return "127.0.0.1:" + port;
    }

    private Process launch(String classPath) throws IOException {
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                "kafka.Kafka",
                "broker.properties");
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private void awaitListening() throws IOException {
        long startNanos = System.nanoTime();
        while (!listens()) {
            boolean ended = process.onExit()
                            .completeOnTimeout(null, 50, TimeUnit.MILLISECONDS)
                            .join()
                    != null;
            if (ended || System.nanoTime() - startNanos > LONGEST_START.toNanos()) {
                throw failure();
            }
        }
    }

    private boolean listens() {
        try {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    private IllegalStateException failure() throws IOException {
        return new IllegalStateException("the broker did not start:\n" + Files.readString(folder.resolve("log")));
    }

    private void stop() {
        process.destroyForcibly().onExit().join();
        try {
            Installation.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
