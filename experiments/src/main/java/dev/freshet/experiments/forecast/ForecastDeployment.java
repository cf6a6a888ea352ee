package dev.freshet.experiments.forecast;

import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.meter.FlowMeter;
import dev.freshet.adsa.meter.ModelFit;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.regulator.FlowRegulator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The whole path in this process: a till, its spool, TCP, the staging area and the table services, on a database. */
final class ForecastDeployment implements AutoCloseable {
    private static final double SETTLING_SECONDS = 0.15;
    private static final double OVERLOAD = 1.5;
    private static final double RECENCY = 0.3;
    private static final int DOUBLINGS = 8;
    private static final Duration LINGER = Duration.ofMillis(2);

    private final Resources resources;
    private final StagingArea staging;
    private final FlowRegulator regulator;
    private final SalesSender till;
    private double recentCapacity = 5_000;

    record Loading(long rows, double seconds) {
        double rowsPerSecond() {
            return rows / seconds;
        }
    }

    private ForecastDeployment(Plan plan, String url, Path folder, Resources resources) {
        this.resources = resources;
        Deployment deployment = new Deployment(plan, new DataFolder(folder), Optional.of(new Secret(url)));
        staging = resources.add(StagingArea.start(deployment, Addresses.loopback(0), any -> Addresses.loopback(0)));
        regulator = resources.add(FlowRegulator.builder("till", folder.resolve("spool"))
                .to(staging.address())
                .linger(LINGER)
                .open());
        till = new SalesSender(regulator, plan);
    }

    static ForecastDeployment start(Plan plan, String url, Path folder) {
        return Resources.open(resources -> new ForecastDeployment(plan, url, folder, resources));
    }

    /** Runs at one rate, and returns what was measured once it had settled. */
    ModelFit run(ArrivalPattern arrivals, double rowsPerSecond, double seconds) throws InterruptedException {
        FlowMeter meter = staging.runtime().fits().meter();
        var unused = till.send(arrivals, rowsPerSecond, SETTLING_SECONDS);
        meter.startAgain();
        unused = till.send(arrivals, rowsPerSecond, seconds);
        ModelFit fit = meter.lastFit();
        awaitLoaded();
        return fit;
    }

    /** Offers more than can be loaded for so long, and waits until the warehouse has it all. */
    Loading overload(ArrivalPattern arrivals, double seconds) throws InterruptedException {
        Loading loading = load(arrivals, OVERLOAD * recentCapacity, seconds);
        recentCapacity += RECENCY * (loading.rowsPerSecond() - recentCapacity);
        return loading;
    }

    /** The throughput under the last few overloads. */
    double recentCapacity() {
        return recentCapacity;
    }

    /** Doubles the rate until the warehouse falls behind. That warms the system up too. */
    void findCapacity() throws InterruptedException {
        for (int i = 0; i < DOUBLINGS; i++) {
            recentCapacity =
                    load(ArrivalPattern.POISSON, 2 * recentCapacity, 0.5).rowsPerSecond();
        }
    }

    @Override
    public void close() {
        resources.close();
    }

    private Loading load(ArrivalPattern arrivals, double rowsPerSecond, double seconds) throws InterruptedException {
        long startNanos = System.nanoTime();
        long rows = till.send(arrivals, rowsPerSecond, seconds);
        awaitLoaded();
        return new Loading(rows, (System.nanoTime() - startNanos) / 1e9);
    }

    private void awaitLoaded() throws InterruptedException {
        if (!regulator.awaitLoaded(Duration.ofMinutes(1))) {
            throw new IllegalStateException(
                    "the rows were not loaded in a minute: " + staging.runtime().status());
        }
    }
}
