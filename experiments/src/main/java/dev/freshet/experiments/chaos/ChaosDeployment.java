package dev.freshet.experiments.chaos;

import dev.freshet.experiments.rig.DaemonProcess;
import dev.freshet.experiments.rig.PollingWait;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.records.Resources;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.Ports;
import dev.freshet.testing.ServerProcess;
import dev.freshet.testing.TcpProxy;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The processes of one deployment, with a proxy on each hop. None may end unless it is killed.
 *
 * <pre>
 * tills ─proxy─▶ freshet run ─proxy─▶ freshet warehouse ─proxy─▶ mysqld
 * </pre>
 */
final class ChaosDeployment {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String QUICK_START = "-Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData";
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    /** Every commit is synced, as it is on a stock server. */
    private static final String[] SERVER_OPTIONS = {
        "--local-infile=ON", "--skip-log-bin", "--innodb-redo-log-capacity=16M", "--performance-schema=OFF"
    };

    private final Path pipeline = Workspace.checkout("experiments/pipelines/chaos.yaml");
    private final Workspace workspace;
    private final ServerProcess mysql;
    private final TestDatabase database;
    private final List<TcpProxy> proxies;
    private final Map<String, String> variables;
    private final DaemonProcess services;
    private final DaemonProcess staging;
    private final List<DaemonProcess> tills = new ArrayList<>();

    ChaosDeployment(long seed, int tillCount, Resources resources) throws IOException {
        workspace = resources.add(new Workspace());
        mysql = resources.add(ServerProcess.start(Flavor.MYSQL, SERVER_OPTIONS));
        database = mysql.server().newDatabase();
        int stagingPort = Ports.free();
        int servicesPort = Ports.free();
        TcpProxy toStaging = resources.add(new TcpProxy(LOOPBACK, stagingPort));
        TcpProxy toServices = resources.add(new TcpProxy(LOOPBACK, servicesPort));
        TcpProxy toDatabase =
                resources.add(new TcpProxy(LOOPBACK, mysql.server().port()));
        proxies = List.of(toStaging, toServices, toDatabase);
        variables = Map.of(
                "SERVICES_URL",
                "http://" + LOOPBACK + ":" + toServices.port(),
                "WAREHOUSE_URL",
                database.url().replace(":" + mysql.server().port() + "/", ":" + toDatabase.port() + "/"));
        services = resources.add(freshet("services", "warehouse", "services-data", servicesPort));
        staging = resources.add(freshet("staging", "run", WrongDataFolder.SAME_FOLDER.folder, stagingPort));
        for (int till = 0; till < tillCount; till++) {
            tills.add(resources.add(till(seed, till, LOOPBACK + ":" + toStaging.port())));
        }
    }

    TestDatabase database() {
        return database;
    }

    /** Kills one process of the kind and starts it again. Returns whether it was still starting or recovering. */
    boolean kill(KilledProcess victim, RandomGenerator random) throws IOException {
        supervise();
        return switch (victim) {
            case SENDER -> kill(tills.get(random.nextInt(tills.size())));
            case STAGING_AREA -> kill(staging);
            case TABLE_SERVICES -> kill(services);
            case DATABASE -> killDatabase();
        };
    }

    /** Cuts the connections of one hop, and returns how many they were. */
    int cut(RandomGenerator random) throws IOException {
        return proxies.get(random.nextInt(proxies.size())).cut();
    }

    /** Waits until every process is up, and then until the warehouse gains a receipt from every till. */
    void awaitFlow() throws Exception {
        await("all to be up", () -> allReady() && loadedReceipts().size() == tills.size());
        List<Integer> before = loadedReceipts();
        await("rows to flow", () -> {
            List<Integer> now = loadedReceipts();
            return IntStream.range(0, tills.size()).allMatch(till -> now.get(till) > before.get(till));
        });
    }

    /** Copies the data folder as the manual says to: with the service stopped. */
    void backUp() throws Exception {
        staging.stop();
        Path data = workspace.resolve(WrongDataFolder.SAME_FOLDER.folder);
        try (Stream<Path> files = Files.walk(data)) {
            for (Path file : files.toList()) {
                Files.copy(
                        file,
                        workspace.resolve(WrongDataFolder.OLDER_COPY.folder).resolve(data.relativize(file)));
            }
        }
        staging.relaunch();
    }

    /** Starts a second staging area, which must be refused. */
    void make(WrongDataFolder mistake) throws Exception {
        try (DaemonProcess second = freshet("second", "run", mistake.folder, 0)) {
            if (second.awaitExit() != 1 || !second.output().contains(mistake.refusal)) {
                throw new IllegalStateException(mistake + " was not refused as it should be:\n" + second.output());
            }
        }
    }

    /** Lets the tills finish, and returns how many receipts each has made. */
    List<Integer> finish() throws Exception {
        Files.createFile(workspace.resolve(ReceiptSender.STOP_FILE));
        List<Integer> counts = new ArrayList<>();
        for (DaemonProcess till : tills) {
            // On a busy machine the backlog can be long, so only a standstill is a failure.
            while (till.isAlive()) {
                List<Integer> before = loadedReceipts();
                PollingWait.await(
                        "the backlog to load",
                        PATIENCE,
                        () -> !till.isAlive() || !loadedReceipts().equals(before));
            }
            if (till.awaitExit() != 0) {
                throw till.ended();
            }
            counts.add(Integer.parseInt(till.output().replaceAll("(?s).*made (\\d+).*", "$1")));
        }
        staging.stop();
        return counts;
    }

    /** What each process has printed since its latest start. */
    String outputs() throws IOException {
        StringBuilder all = new StringBuilder();
        for (DaemonProcess daemon : daemons()) {
            all.append("--- ").append(daemon).append('\n').append(daemon.output());
        }
        return all.toString();
    }

    /** The table services do not start without their database, so they alone are started again if they end so. */
    private void supervise() throws IOException {
        for (DaemonProcess daemon : daemons()) {
            if (daemon.isAlive()) {
                continue;
            }
            if (daemon.equals(services) && daemon.output().startsWith("freshet: cannot connect to the warehouse")) {
                daemon.relaunch();
            } else {
                throw daemon.ended();
            }
        }
    }

    private void await(String what, Callable<Boolean> condition) throws Exception {
        PollingWait.await(what, PATIENCE, () -> {
            supervise();
            try {
                return condition.call();
            } catch (IllegalStateException e) {
                if (ConsistencyReader.isOutage(e)) {
                    return false;
                }
                throw e;
            }
        });
    }

    private boolean allReady() throws IOException {
        for (DaemonProcess daemon : daemons()) {
            if (!daemon.isReady()) {
                return false;
            }
        }
        return true;
    }

    private List<Integer> loadedReceipts() {
        return database.rows("select receipts from till order by till").stream()
                .map(Integer::valueOf)
                .toList();
    }

    private List<DaemonProcess> daemons() {
        return Stream.concat(Stream.of(services, staging), tills.stream()).toList();
    }

    private static boolean kill(DaemonProcess daemon) throws IOException {
        boolean starting = !daemon.isReady();
        daemon.relaunch();
        return starting;
    }

    private boolean killDatabase() {
        boolean starting = false;
        try {
            mysql.server().connect().close();
        } catch (SQLException notYet) {
            starting = true;
        }
        mysql.relaunch();
        return starting;
    }

    private DaemonProcess freshet(String name, String command, String folder, int port) throws IOException {
        ProcessBuilder process =
                workspace.freshet(QUICK_START, command, pipeline, "--data-dir", folder, "--listen", port, "--insecure");
        process.environment().putAll(variables);
        return new DaemonProcess(process, workspace.resolve(name + ".out"));
    }

    private DaemonProcess till(long seed, int till, String address) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(QUICK_START.split(" ")));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), ReceiptSender.class.getName()));
        command.addAll(List.of(Long.toString(seed), Integer.toString(till), address));
        return new DaemonProcess(
                new ProcessBuilder(command).directory(workspace.resolve(".").toFile()),
                workspace.resolve("till-" + till + ".out"));
    }
}
