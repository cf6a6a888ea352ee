package dev.freshet.services;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.jdbc.JdbcWarehouse;
import dev.freshet.warehouse.protocol.LocalClient;
import dev.freshet.warehouse.protocol.WarehouseTarget;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The services that a process offers. A change of plan in a staging area that runs elsewhere replaces them all. */
final class ServiceDirectory implements AutoCloseable {
    /** The services of one plan, by decoded path. */
    private record Offer(
            DatabaseSettings contents,
            Warehouse warehouse,
            WarehouseTarget target,
            Map<String, SoapService> services) {}

    private final ServiceSettings settings;
    private final RemodelingService remodeling;
    private final Offer first;
    private volatile Offer current;

    /** The warehouse stays the caller's to close. */
    ServiceDirectory(Warehouse warehouse, DatabaseSettings contents, ServiceSettings settings) {
        this.settings = settings;
        this.remodeling = new RemodelingService(contents, settings.scratch(), this::serve);
        this.first = offer(warehouse, contents);
        this.current = first;
    }

    /** A client of the tables that the services were started with. */
    LocalClient localClient() {
        return new LocalClient(first.warehouse(), first.target());
    }

    Collection<SoapService> all() {
        return current.services().values();
    }

    @Nullable
    SoapService find(String decodedPath) {
        return current.services().get(decodedPath);
    }

    void cancelRefreshes() {
        current.warehouse().cancelRefreshes();
    }

    @Override
    public synchronized void close() {
        retire(current);
        first.target().close();
        remodeling.close();
    }

    private synchronized void serve(List<TableSpec> tables, List<ViewSpec> views) {
        Offer former = current;
        DatabaseSettings contents = former.contents().holding(tables, views);
        if (!contents.equals(former.contents())) {
            current = offer(JdbcWarehouse.openAgain(contents), contents);
            retire(former);
        }
    }

    /** A call that is still in flight on the old warehouse does no harm: the next claim fences it off. */
    private void retire(Offer offer) {
        if (!offer.warehouse().equals(first.warehouse())) {
            offer.warehouse().cancelRefreshes();
            offer.target().close();
            offer.warehouse().close();
        }
    }

    private Offer offer(Warehouse warehouse, DatabaseSettings contents) {
        WarehouseTarget target = new WarehouseTarget(warehouse, contents, settings.scratch());
        List<SoapService> services = new ArrayList<>();
        services.add(new WarehouseService(target, warehouse, remodeling, settings.scratch()));
        Stream.concat(contents.tables().stream(), Stream.of(RejectsTable.TABLE))
                .forEach(table -> services.add(new TableService(table, target, warehouse, settings.zone())));
        Map<String, SoapService> byPath = new LinkedHashMap<>();
        services.forEach(service -> byPath.put(URI.create(service.name().path()).getPath(), service));
        return new Offer(contents, warehouse, target, byPath);
    }
}
