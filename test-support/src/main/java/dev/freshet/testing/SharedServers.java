package dev.freshet.testing;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The one server of each flavor that this JVM's tests share. */
final class SharedServers {
    private static final int PORT = 3306;
    private static final String[] OPTIONS = {
        "--local-infile=ON",
        "--skip-log-bin",
        "--performance-schema=OFF",
        "--innodb-flush-log-at-trx-commit=0",
        "--innodb-doublewrite=OFF",
        "--innodb-flush-method=nosync",
        "--loose-innodb-redo-log-capacity=64M",
        "--innodb-log-file-size=32M"
    };
    private static final Map<Flavor, Optional<DatabaseServer>> STARTED = new EnumMap<>(Flavor.class);

    private static final Map<Flavor, Optional<DatabaseServer>> WITH_BINLOG = new EnumMap<>(Flavor.class);

    private SharedServers() {}

    static synchronized DatabaseServer withBinlog(Flavor flavor) {
        String[] options = Stream.concat(
                        Stream.of(OPTIONS).filter(option -> !option.equals("--skip-log-bin")),
                        Stream.of(
                                "--log-bin=binlog",
                                "--binlog-format=ROW",
                                "--server-id=1",
                                "--default-time-zone=-07:00"))
                .toArray(String[]::new);
        return WITH_BINLOG
                .computeIfAbsent(flavor, wanted -> start(wanted, options))
                .orElseGet(
                        () -> skip("this test needs a server (" + flavor + "): start Docker, or put one on the PATH"));
    }

    static synchronized DatabaseServer firstOf(Flavor... flavors) {
        for (Flavor flavor : flavors) {
            Optional<DatabaseServer> server = STARTED.computeIfAbsent(flavor, wanted -> start(wanted, OPTIONS));
            if (server.isPresent()) {
                return server.get();
            }
        }
        return skip("this test needs a server (" + List.of(flavors) + "): start Docker, or put one on the PATH");
    }

    /** Skips the calling test, or fails it where servers are required. */
    static DatabaseServer skip(String lack) {
        if ("1".equals(System.getenv("FRESHET_REQUIRE_SERVERS"))) {
            throw new AssertionError(lack);
        }
        return Assumptions.abort(lack);
    }

    private static Optional<DatabaseServer> start(Flavor flavor, String[] options) {
        if (DockerClientFactory.instance().isDockerAvailable()) {
            return Optional.of(startContainer(flavor, options));
        } else if (ServerProcess.isInstalled(flavor)) {
            return Optional.of(ServerProcess.start(flavor, options).server());
        }
        System.err.println("Skipping the tests that need " + flavor + ": no Docker, and no such server on the PATH.");
        return Optional.empty();
    }

    /** Testcontainers removes the container when the JVM ends. */
    private static DatabaseServer startContainer(Flavor flavor, String[] options) {
        GenericContainer<?> container = new GenericContainer<>(flavor == Flavor.MYSQL ? "mysql:8.4" : "mariadb:10.11");
        container
                .withEnv("MYSQL_ALLOW_EMPTY_PASSWORD", "yes")
                .withCommand(options)
                .withExposedPorts(PORT)
                // The image first runs a server with no port, to set itself up.
                .waitingFor(Wait.forLogMessage(".*port: " + PORT + "\\s.*", 1))
                .start();
        return new DatabaseServer(flavor, container.getHost(), container.getMappedPort(PORT));
    }
}
