package dev.freshet.warehouse.protocol;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Heap;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.Freshness;
import dev.freshet.warehouse.RefreshRequest;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.UnexpectedErrorLog;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.part.PendingPart;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/** Calls a warehouse that is open in this process, on the caller's thread. Parts and results pass as objects. */
public final class LocalClient implements WarehouseClient, AutoCloseable {
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

    private final Warehouse warehouse;
    private final LoadTarget target;
    private final UnexpectedErrorLog errors = new UnexpectedErrorLog();
    /** Each call in flight shares this lock, so whoever gets it alone knows that there is none. */
    private final ReadWriteLock inFlight = new ReentrantReadWriteLock();

    private volatile boolean closed;

    public LocalClient(Warehouse warehouse, LoadTarget target) {
        this.warehouse = warehouse;
        this.target = target;
    }

    @Override
    public Claim claim(ClaimRequest request) {
        return call(() -> target.claim(request));
    }

    @Override
    public void stage(PartId id, PendingPart part) {
        run(() -> target.stage(id, part));
    }

    @Override
    public Optional<CommitResult> commit(Commit commit, Map<String, Integer> parts) {
        return call(() -> target.commit(commit, parts));
    }

    @Override
    public boolean refresh(RefreshRequest refresh) {
        return call(() -> warehouse.views().refresh(refresh));
    }

    @Override
    public void publish(Map<String, Freshness> freshness) {
        run(() -> warehouse.views().publish(freshness));
    }

    @Override
    public void query(String sql, ResultSink sink) {
        run(() -> warehouse.query(sql, sink));
    }

    @Override
    public void rejects(ResultSink sink) {
        run(() -> warehouse.rejects(sink));
    }

    @Override
    public void newestRejects(ResultSink sink) {
        run(() -> warehouse.newestRejects(sink));
    }

    /** Refuses further calls, and gives those in flight a moment to leave the database. The warehouse stays open. */
    @Override
    public void close() {
        closed = true;
        warehouse.cancelRefreshes();
        Lock alone = inFlight.writeLock();
        try {
            if (alone.tryLock(CLOSE_WAIT.toNanos(), TimeUnit.NANOSECONDS)) {
                alone.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(Runnable work) {
        call(() -> {
            work.run();
            return work;
        });
    }

    private <T> T call(Supplier<T> work) {
        Lock shared = inFlight.readLock();
        shared.lock();
        try {
            if (closed) {
                throw new WarehouseException(WarehouseException.Kind.OUTAGE, "the table services have stopped");
            }
            return work.get();
        } catch (FreshetException e) {
            Heap.escalateIfRanOut(e);
            throw e;
        } catch (RuntimeException | OutOfMemoryError e) {
            throw errors.report("the warehouse", e);
        } finally {
            shared.unlock();
        }
    }
}
