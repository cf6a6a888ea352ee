package dev.freshet.warehouse;

import dev.freshet.records.Heap;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Failures of a service that nobody foresaw. A loader repeats its call for as long as it fails, so each is logged once. */
public final class UnexpectedErrorLog {
    private static final Logger LOG = LoggerFactory.getLogger(UnexpectedErrorLog.class);

    private final AtomicReference<String> lastLogged = new AtomicReference<>("");

    /** Returns what the caller is to be told. */
    public WarehouseException report(String callee, Throwable failure) {
        Heap.escalateIfRanOut(failure);
        if (!failure.toString().equals(lastLogged.getAndSet(failure.toString()))) {
            LOG.error("a call to {} has failed", callee, failure);
        }
        return new WarehouseException(
                WarehouseException.Kind.HALT, "the table services met an unexpected error; their log has it");
    }
}
