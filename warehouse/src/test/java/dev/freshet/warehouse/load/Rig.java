package dev.freshet.warehouse.load;

import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.part.PendingPart;
import dev.freshet.warehouse.protocol.ClaimRequest;
import dev.freshet.warehouse.protocol.LoadTarget;
import dev.freshet.warehouse.protocol.PartId;
import dev.freshet.warehouse.protocol.WarehouseTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A load that is stepped by hand, on a clock that is moved by hand, against services that can lose their parts. */
public final class Rig implements LoadTarget {
    final MemoryWarehouse warehouse = new MemoryWarehouse(Samples.TABLES);
    final Heard heard = new Heard();
    final List<PartId> staged = new ArrayList<>();
    final GroupLoad load;
    boolean unreachable;
    long nanos = -42;

    private final Path scratch;
    private WarehouseTarget services;

    public Rig(LoadSettings settings, Path servicesScratch) {
        this.scratch = servicesScratch;
        this.services = new WarehouseTarget(warehouse, Samples.warehouse(scratch, Samples.TABLES), scratch);
        this.load = new GroupLoad(this, settings, services.claim(settings.claimRequest()), heard, () -> nanos);
    }

    void restartServices() {
        services.close();
        services = new WarehouseTarget(warehouse, Samples.warehouse(scratch, Samples.TABLES), scratch);
    }

    /** One source transaction of sales. */
    void sell(long position, int rows) {
        load.add("sales", Samples.sales(position * 1_000_000, rows));
        load.complete(position, position * 10, true);
    }

    /** Steps the preparing lane alone until it waits, and says for how long. */
    long prepare() {
        long waitNanos = 0;
        while (waitNanos == 0) {
            waitNanos = load.prepare();
        }
        return waitNanos;
    }

    /** Steps both lanes until they wait, and says for how long. */
    long settle() {
        long waitNanos = 0;
        while (waitNanos == 0) {
            waitNanos = Math.min(prepare(), load.commit());
        }
        return waitNanos;
    }

    /** Steps and moves the clock until nothing is left to do. */
    void drain() {
        for (long waitNanos = settle(); waitNanos != GroupLoad.UNTIL_WOKEN; waitNanos = settle()) {
            nanos += waitNanos;
        }
    }

    @Override
    public Claim claim(ClaimRequest request) {
        return reach().claim(request);
    }

    @Override
    public void stage(PartId id, PendingPart part) {
        reach().stage(id, part);
        staged.add(id);
    }

    @Override
    public Optional<CommitResult> commit(Commit commit, Map<String, Integer> parts) {
        return reach().commit(commit, parts);
    }

    private LoadTarget reach() {
        if (unreachable) {
            throw new WarehouseException(WarehouseException.Kind.OUTAGE, "no answer");
        }
        return services;
    }
}
