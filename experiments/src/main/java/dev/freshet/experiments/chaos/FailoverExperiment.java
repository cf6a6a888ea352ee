package dev.freshet.experiments.chaos;

import dev.freshet.experiments.rig.DaemonProcess;
import dev.freshet.experiments.rig.FlinkCluster;
import dev.freshet.experiments.rig.PollingWait;
import dev.freshet.experiments.rig.TunedMysql;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.records.Resources;
import dev.freshet.testing.KafkaBroker;
import dev.freshet.testing.Ports;
import dev.freshet.testing.ServerProcess;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "flink-failover",
        description =
                "Kills each TaskManager and the gateway in mid-stream, rescales from a savepoint, and audits every row.")
public final class FailoverExperiment implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int TILLS = 2;
    private static final int TICK_MILLIS = 5;
    private static final int COMMITS_BETWEEN_BLOWS = 5;

    @Option(names = "--seed")
    private long seed = 1;

    @Override
    public Integer call() throws Exception {
        String brokers = KafkaBroker.shared().address();
        try (ServerProcess mysql = TunedMysql.start();
                Workspace workspace = new Workspace();
                FlinkCluster cluster = new FlinkCluster(2);
                Resources running = new Resources()) {
            TestDatabase database = mysql.server().newDatabase();
            Path pipeline = Files.writeString(workspace.resolve("failover.yaml"), pipeline(brokers, database));
            String address = "127.0.0.1:" + Ports.free();
            DaemonProcess gateway = running.add(new DaemonProcess(
                    workspace.freshet("-Xmx256m", "run", pipeline, "--gateway", "--listen", address),
                    workspace.resolve("gateway")));
            Ticker ticker = running.add(new Ticker(brokers));
            gateway.awaitReady();
            List<DaemonProcess> tills = new ArrayList<>();
            for (int till = 0; till < TILLS; till++) {
                tills.add(running.add(
                        new DaemonProcess(till(till, address, workspace), workspace.resolve("till-" + till))));
            }
            cluster.flink("run", "-d", "-p", 3, FlinkCluster.jobJar(), pipeline);
            awaitCommits(database, "the start");
            ConsistencyReader reader = running.add(new ConsistencyReader(database));

            for (DaemonProcess taskManager : cluster.taskManagers()) {
                long fence = fence(database);
                long killedNanos = System.nanoTime();
                taskManager.relaunch();
                PollingWait.await("the job to start again", PATIENCE, () -> fence(database) > fence);
                System.out.printf(
                        Locale.ROOT,
                        "loading again %.1f s after the kill of %s%n",
                        (System.nanoTime() - killedNanos) / 1e9,
                        taskManager);
                awaitCommits(database, "the kill of " + taskManager);
            }
            gateway.relaunch();
            gateway.awaitReady();
            awaitCommits(database, "the kill of the gateway");
            String stopped = cluster.flink(
                    "stop",
                    "-p",
                    workspace.resolve("savepoints").toUri(),
                    cluster.latestJob().path("jid").asText());
            cluster.flink(
                    "run",
                    "-d",
                    "-p",
                    2,
                    "-s",
                    stopped.replaceAll("(?s).*Path: (\\S+).*", "$1"),
                    FlinkCluster.jobJar(),
                    pipeline);
            awaitCommits(database, "the rescale");

            return audit(database, stop(tills, workspace), ticker.stop(), reader);
        }
    }

    private int audit(TestDatabase database, List<Integer> receipts, int ticks, ConsistencyReader reader)
            throws Exception {
        List<String> made =
                IntStream.range(0, ticks).mapToObj(Integer::toString).toList();
        Callable<WarehouseAudit> audit = () -> WarehouseAudit.of(database, seed, receipts)
                .plus(WarehouseAudit.compare(made, database.rows("select n from tick")));
        try {
            PollingWait.await(
                    "the last rows", Duration.ofMinutes(1), () -> audit.call().lost() == 0);
        } finally {
            reader.check();
            System.out.println(audit.call() + "; totals disagreed with facts in " + reader.failures() + " of "
                    + reader.checks() + " reads");
        }
        return audit.call().doubled() == 0 && reader.failures() == 0 ? 0 : 1;
    }

    /** Returns how many receipts each has made. */
    private static List<Integer> stop(List<DaemonProcess> tills, Workspace workspace) throws Exception {
        Files.createFile(workspace.resolve(ReceiptSender.STOP_FILE));
        List<Integer> receipts = new ArrayList<>();
        for (DaemonProcess till : tills) {
            if (till.awaitExit() != 0) {
                throw till.ended();
            }
            receipts.add(Integer.valueOf(till.output().replaceAll("(?s).*made (\\d+).*", "$1")));
        }
        return receipts;
    }

    /** Waits until the tills' rows have been seen to grow a few times. */
    private static void awaitCommits(TestDatabase database, String after) throws Exception {
        PollingWait.await(
                "the tables",
                PATIENCE,
                () -> !database.rows("show tables like 'sale'").isEmpty());
        Set<List<String>> counts = new HashSet<>();
        PollingWait.await("rows after " + after, PATIENCE, () -> {
            counts.add(database.rows("select count(*) from sale"));
            return counts.size() > COMMITS_BETWEEN_BLOWS;
        });
        System.out.println(database.rows("select count(*) from sale").get(0) + " sales after " + after);
    }

    private static long fence(TestDatabase database) {
        return Long.parseLong(
                database.rows("select min(fence) from freshet_positions").get(0));
    }

    private ProcessBuilder till(int number, String address, Workspace workspace) {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ReceiptSender.class.getName(),
                        Long.toString(seed),
                        Integer.toString(number),
                        address)
                .directory(workspace.resolve("").toFile());
    }

    /** The pipeline of the other kills, with a gateway and with one more source, which the job reads from a topic. */
    private static String pipeline(String brokers, TestDatabase database) throws IOException {
        return Files.readString(Workspace.checkout("experiments/pipelines/chaos.yaml"))
                        .replace("${WAREHOUSE_URL}", "'" + database.url() + "'")
                        .replace("  services: ${SERVICES_URL}\n", "")
                        .replace(
                                "sources:\n",
                                "sources:\n  ticks: {columns: {n: int}, kafka: {brokers: '" + brokers
                                        + "', topic: ticks}}\n")
                        .replace("tables:\n", "tables:\n  tick: {from: ticks}\n")
                + "gateway: {brokers: '" + brokers + "', topic: blocks}\n";
    }

    /** Counts from zero into a topic of three partitions. */
    private static final class Ticker implements AutoCloseable {
        private final Producer<String, String> producer;
        private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
        private final AtomicInteger count = new AtomicInteger();

        Ticker(String brokers) throws Exception {
            Map<String, Object> settings = Map.of("bootstrap.servers", brokers);
            try (Admin admin = Admin.create(settings)) {
                admin.createTopics(List.of(new NewTopic("ticks", 3, (short) 1)))
                        .all()
                        .get();
            }
            producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
            var unused = thread.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
        }

        /** Returns how many there were. */
        int stop() throws InterruptedException {
            thread.shutdown();
            var unused = thread.awaitTermination(1, TimeUnit.MINUTES);
            producer.flush();
            return count.get();
        }

        @Override
        public void close() {
            thread.shutdownNow();
            producer.close(Duration.ZERO);
        }

        private void tick() {
            int number = count.getAndIncrement();
            var unused =
                    producer.send(new ProducerRecord<>("ticks", Integer.toString(number), "{\"n\": " + number + "}"));
        }
    }
}
