package dev.freshet.services;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Heap;
import dev.freshet.warehouse.WarehouseException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.xml.stream.XMLStreamException;

/**
 * Calls services of this process: the same requests and replies, handed over in memory and answered on the caller's
 * thread. HTTP over loopback would cost more than a small commit does in the database.
 */
final class LocalCaller implements Caller {
    private final Map<ServiceName, Operations> services;
    private final Surprises surprises = new Surprises();
    /** Each call in flight shares it, so whoever gets it alone knows that there is none. */
    private final ReadWriteLock inFlight = new ReentrantReadWriteLock();

    private volatile boolean stopped;

    LocalCaller(List<Operations> services) {
        this.services = services.stream().collect(Collectors.toMap(Operations::name, Function.identity()));
    }

    @Override
    public <T> T call(ServiceName service, PayloadWriter request, Mode mode, ReplyReader<T> reader) {
        Operations operations = Objects.requireNonNull(services.get(service));
        try (Operations.Call call = operations.read(request.toReader(service))) {
            return reader.read(run(service, call).toReader(service));
        } catch (XMLStreamException | IOException e) {
            throw surprises.report(service, e);
        }
    }

    /** Refuses calls from now on. */
    void stop() {
        stopped = true;
    }

    void awaitCalls(Duration timeout) throws InterruptedException {
        Lock alone = inFlight.writeLock();
        if (alone.tryLock(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
            alone.unlock();
        }
    }

    private PayloadWriter run(ServiceName service, Operations.Call call) {
        Lock shared = inFlight.readLock();
        shared.lock();
        try {
            if (stopped) {
                throw new WarehouseException(WarehouseException.Kind.OUTAGE, "the table services have stopped");
            }
            return call.run();
        } catch (FreshetException e) {
            Heap.escalateIfRanOut(e);
            throw e;
        } catch (RuntimeException | OutOfMemoryError e) {
            throw surprises.report(service, e);
        } finally {
            shared.unlock();
        }
    }
}
