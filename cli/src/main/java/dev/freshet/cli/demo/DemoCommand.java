package dev.freshet.cli.demo;

import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.RunningServices;
import dev.freshet.adsa.node.ServiceApi;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.ExposureOption;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Resources;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.internal.Endpoint;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Runs a sample shop end to end, shows it live, checks the warehouse, and ends.")
public final class DemoCommand implements Callable<Integer> {
    private static final int MOST_SECONDS = 3_600;
    private static final int MOST_ROWS_PER_SECOND = 1_000_000;

    private final Terminal terminal;
    private final StopSignal stop;

    @Option(names = "--seconds", paramLabel = "N", description = "How long the shop trades. Default: ${DEFAULT-VALUE}.")
    private int seconds = 12;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Changes a second, until the rush hour. Default: ${DEFAULT-VALUE}.")
    private int rowsPerSecond = 10_000;

    @Option(names = "--http", paramLabel = "HOST:PORT", description = "Where the dashboard is. Default: any free port.")
    private String http = "0";

    @Mixin
    private ExposureOption exposure;

    public DemoCommand(Terminal terminal, StopSignal stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        if (seconds < 1 || seconds > MOST_SECONDS || rowsPerSecond < 1 || rowsPerSecond > MOST_ROWS_PER_SECOND) {
            throw new FreshetException(
                    Fault.USAGE,
                    "give --seconds from 1 to " + MOST_SECONDS + ", and --rate from 1 to " + MOST_ROWS_PER_SECOND);
        }
        InetSocketAddress dashboard = exposure.policy().allowed(http, false, false);
        stop.heed();
        Path folder = Files.createTempDirectory("freshet-demo");
        Deployment deployment =
                new Deployment(Plan.of(DemoShop.pipeline()), new DataFolder(folder.resolve("data")), Optional.empty());
        try (ShopAudit audit = new ShopAudit(folder.resolve("sent.duckdb"));
                StagingArea service = StagingArea.forOneLoad(deployment);
                Resources extras = new Resources()) {
            URI address = extras.add(ServiceApi.start(service, List.of())).serve(dashboard);
            extras.add(new RunningServices(terminal.environment()).list(deployment.folder()));
            terminal.say(
                    "A shop sends orders, updates and cancellations: client, TCP, log, ETL queues, table services, DuckDB.");
            terminal.say("Its pipeline is " + deployment.pipeline().file() + ".");
            terminal.say("Watch it at " + address + "/ for the next " + seconds + " s; --seconds gives you longer.");
            RushHour rush = new RushHour(service.runtime().fits().meter(), seconds, rowsPerSecond);
            terminal.result(
                    service.feed(stagingArea -> trade(deployment, stagingArea, folder.resolve("spool"), audit, rush)));
            List<String> verdict = rush.verdict();
            List<ShopAudit.Finding> findings = audit.compare(service.services().client()::query);
            findings.forEach(finding -> terminal.result(finding.toString()));
            verdict.forEach(terminal::result);
            return findings.stream().allMatch(ShopAudit.Finding::agrees) ? ExitCode.DONE : ExitCode.FAILED;
        } finally {
            DurableFiles.deleteTree(folder);
        }
    }

    /** Returns a line that sums it up. */
    private String trade(Deployment deployment, Endpoint stagingArea, Path spool, ShopAudit audit, RushHour rush)
            throws InterruptedException {
        String token = Objects.requireNonNull(stagingArea.token()).reveal();
        try (FlowRegulator regulator = FlowRegulator.builder("shop", spool)
                        .to(stagingArea.address())
                        .token(token)
                        .open();
                FreshnessProbe probe = new FreshnessProbe(regulator)) {
            DemoShop shop = new DemoShop(regulator, deployment.pipeline(), audit);
            long startNanos = System.nanoTime();
            double elapsed = 0;
            do {
                shop.trade((long) Math.min(rush.changesDue(elapsed), shop.changes() + rowsPerSecond / 100.0) + 1);
                probe.sent();
                terminal.progress(
                        Duration.ofSeconds(1), () -> figures(shop, startNanos, "freshness " + probe.recent()));
                Thread.sleep(1);
                elapsed = secondsSince(startNanos);
            } while (elapsed < seconds && !stop.isRequested());
            regulator.awaitLoaded();
            return figures(shop, startNanos, "freshness " + probe.overall());
        }
    }

    private static String figures(DemoShop shop, long startNanos, String freshness) {
        double elapsed = secondsSince(startNanos);
        return String.format(
                Locale.ROOT,
                "%3.0f s %,9d changes %,8.0f rows/s   %s",
                elapsed,
                shop.changes(),
                shop.changes() / elapsed,
                freshness);
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
