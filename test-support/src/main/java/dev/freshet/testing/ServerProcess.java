package dev.freshet.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A server of one's own, from the PATH, on a scratch folder and a free loopback port. It has the program's stock
 * settings but for the options given, and ends with the JVM at the latest.
 */
public final class ServerProcess implements AutoCloseable {
    private static final Duration LONGEST_START = Duration.ofMinutes(3);
    private static final int POLL_MILLIS = 50;

    private final Path folder;
    private final List<String> command;
    private final DatabaseServer server;
    private Process process;

    private ServerProcess(Installation installation, List<String> options) throws IOException {
        folder = Files.createTempDirectory("freshet-server");
        server = new DatabaseServer(installation.flavor(), "127.0.0.1", Ports.free());
        installation.createDataFolder(folder.resolve("data"));
        command = installation.command(folder.resolve("data"));
        command.addAll(List.of(
                "--bind-address=" + server.host(),
                "--port=" + server.port(),
                "--socket=" + folder.resolve("socket"),
                "--pid-file=" + folder.resolve("pid"),
                "--tmpdir=" + folder,
                "--loose-mysqlx=OFF"));
        command.addAll(options);
        process = launch();
    }

    public static boolean isInstalled(Flavor flavor) {
        return Installation.find(flavor).isPresent();
    }

    /** Starts a server with options such as {@code --local-infile=ON}, and returns once it answers. */
    public static ServerProcess start(Flavor flavor, String... options) {
        Installation installation = Installation.find(flavor)
                .orElseThrow(() -> new IllegalStateException("no " + flavor + " server is on the PATH"));
        try {
            ServerProcess started = new ServerProcess(installation, List.of(options));
            Runtime.getRuntime().addShutdownHook(new Thread(started::close));
            started.awaitAnswer();
            return started;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public DatabaseServer server() {
        return server;
    }

    public synchronized long pid() {
        return process.pid();
    }

    /** {@code kill -9}. The files stay. */
    public synchronized void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Kills the server if it runs, starts it on the same files and port, and returns once it has recovered. */
    public synchronized void restart() {
        relaunch();
        try {
            awaitAnswer();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same, but it returns while the server is still starting. */
    public synchronized void relaunch() {
        kill();
        try {
            process = launch();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Kills the server and deletes its files. */
    @Override
    public synchronized void close() {
        kill();
        try {
            if (Files.exists(folder)) {
                Installation.delete(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Process launch() throws IOException {
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private synchronized void awaitAnswer() throws IOException {
        long startNanos = System.nanoTime();
        while (!answers()) {
            if (endsSoon() || System.nanoTime() - startNanos > LONGEST_START.toNanos()) {
                throw new IllegalStateException(
                        command + " did not start:\n" + Files.readString(folder.resolve("log")));
            }
        }
    }

    private boolean answers() {
        try {
            server.connect().close();
            return true;
        } catch (SQLException notYet) {
            return false;
        }
    }

    private boolean endsSoon() {
        try {
            return process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }
}
