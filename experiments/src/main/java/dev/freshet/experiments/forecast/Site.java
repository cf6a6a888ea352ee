package dev.freshet.experiments.forecast;

import dev.freshet.adsa.StagingArea;
import dev.freshet.adsa.StagingSettings;
import dev.freshet.adsa.forecast.Fit;
import dev.freshet.adsa.forecast.Meter;
import dev.freshet.adsa.ingest.IngestSecurity;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.warehouse.WarehouseSettings;
import dev.freshet.warehouse.jdbc.JdbcWarehouse;
import dev.freshet.warehouse.soap.ServiceSettings;
import dev.freshet.warehouse.soap.ServicesClient;
import dev.freshet.warehouse.soap.TableServices;
import java.nio.file.Path;
import java.time.Duration;

/** The whole path in this process: a till, its spool, TCP, the staging area and the table services, on a database. */
final class Site implements AutoCloseable {
    private static final double SETTLING_SECONDS = 0.15;

    private final Resources resources;
    private final StagingArea staging;
    private final FlowRegulator regulator;
    private final Till till;

    record Loading(long rows, double seconds) {}

    private Site(Plan plan, String url, Path folder, Resources resources) {
        this.resources = resources;
        WarehouseSettings warehouse = new WarehouseSettings(
                new Secret(url),
                null,
                null,
                folder.resolve("unused"),
                plan.pipeline().name(),
                plan.tableSpecs(),
                plan.pipeline().warehouse().connections());
        TableServices services = resources.add(TableServices.start(
                resources.add(JdbcWarehouse.open(warehouse)),
                warehouse,
                ServiceSettings.local(folder.resolve("scratch"), plan.pipeline().zone(), null)));
        ServicesClient client = new ServicesClient(services.address(), null, null);
        staging = resources.add(StagingArea.start(
                plan,
                client,
                client,
                new StagingSettings(folder, Addresses.loopback(0), IngestSecurity.NONE, StagingSettings.Mode.SERVICE)));
        regulator = resources.add(FlowRegulator.builder("till", folder.resolve("spool"))
                .to(staging.address())
                .open());
        till = new Till(regulator, plan);
    }

    static Site start(Plan plan, String url, Path folder) {
        return Resources.open(resources -> new Site(plan, url, folder, resources));
    }

    /** Runs at one rate, and returns what was measured once it had settled. */
    Fit run(Arrivals arrivals, double rowsPerSecond, double seconds) throws InterruptedException {
        Meter meter = staging.fits().meter();
        var unused = till.send(arrivals, rowsPerSecond, SETTLING_SECONDS);
        meter.startAgain();
        unused = till.send(arrivals, rowsPerSecond, seconds);
        Fit fit = meter.lastFit();
        awaitLoaded();
        return fit;
    }

    /** Offers rows at this rate for so long, and waits until the warehouse has them. */
    Loading load(Arrivals arrivals, double rowsPerSecond, double seconds) throws InterruptedException {
        long startNanos = System.nanoTime();
        long rows = till.send(arrivals, rowsPerSecond, seconds);
        awaitLoaded();
        return new Loading(rows, (System.nanoTime() - startNanos) / 1e9);
    }

    /** Offers twice what was last loaded, so many times. That warms the system up too. */
    double roughCapacity(double guess, int tries) throws InterruptedException {
        double loaded = guess;
        for (int i = 0; i < tries; i++) {
            Loading loading = load(Arrivals.POISSON, 2 * loaded, 0.5);
            loaded = loading.rows() / loading.seconds();
        }
        return loaded;
    }

    @Override
    public void close() {
        resources.close();
    }

    private void awaitLoaded() throws InterruptedException {
        if (!regulator.awaitLoaded(Duration.ofMinutes(1))) {
            throw new IllegalStateException("the rows were not loaded in a minute: " + staging.status());
        }
    }
}
