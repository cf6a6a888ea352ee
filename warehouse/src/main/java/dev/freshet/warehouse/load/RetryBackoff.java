package dev.freshet.warehouse.load;

import dev.freshet.warehouse.WarehouseException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Decides, after each failure of one repeated action, when to try again and when to give up. */
public final class RetryBackoff {
    private static final long FIRST_OUTAGE_PAUSE_NANOS = Duration.ofMillis(10).toNanos();
    private static final long LONGEST_OUTAGE_PAUSE_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long FIRST_HALT_PAUSE_NANOS = Duration.ofMillis(250).toNanos();
    private static final long LONGEST_HALT_PAUSE_NANOS = Duration.ofSeconds(10).toNanos();

    private final LoadSettings settings;
    private final LongSupplier nanoClock;
    private volatile LoadStatus status = LoadStatus.RUNNING;
    private long firstFailureNanos;
    private long lastFailureNanos;
    private long pauseNanos;

    RetryBackoff(LoadSettings settings, LongSupplier nanoClock) {
        this.settings = settings;
        this.nanoClock = nanoClock;
    }

    /**
     * Repeats a call to the warehouse until it succeeds, the settings give up, or the thread is interrupted.
     *
     * @param troubles hears when an outage or a halt begins, has another reason, or is over
     */
    public static <T> T persist(
            LoadSettings settings, LongSupplier nanoClock, Consumer<LoadStatus> troubles, Supplier<T> call) {
        RetryBackoff retries = new RetryBackoff(settings, nanoClock);
        while (true) {
            LoadStatus before = retries.status();
            try {
                T result = call.get();
                if (!before.equals(LoadStatus.RUNNING)) {
                    troubles.accept(LoadStatus.RUNNING);
                }
                return result;
            } catch (WarehouseException e) {
                retries.failed(e);
                if (!retries.status().equals(before)) {
                    troubles.accept(retries.status());
                }
                LockSupport.parkNanos(retries.nanosToWait());
                if (Thread.currentThread().isInterrupted()) {
                    throw e;
                }
            }
        }
    }

    LoadStatus status() {
        return status;
    }

    /** Zero if the action may be tried now. */
    long nanosToWait() {
        return pauseNanos == 0 ? 0 : Math.max(0, pauseNanos - (nanoClock.getAsLong() - lastFailureNanos));
    }

    void succeeded() {
        status = LoadStatus.RUNNING;
        pauseNanos = 0;
    }

    /** Plans the next try, or throws if there is to be none. */
    void failed(WarehouseException failure) {
        boolean halt = failure.kind() == WarehouseException.Kind.HALT;
        if (failure.kind() == WarehouseException.Kind.FATAL || (halt && settings.haltsAreFatal())) {
            throw failure;
        }
        LoadStatus.State state = halt ? LoadStatus.State.HALTED : LoadStatus.State.OUTAGE;
        lastFailureNanos = nanoClock.getAsLong();
        if (state != status.state()) {
            firstFailureNanos = lastFailureNanos;
            pauseNanos = halt ? FIRST_HALT_PAUSE_NANOS : FIRST_OUTAGE_PAUSE_NANOS;
        } else {
            pauseNanos = Math.min(2 * pauseNanos, halt ? LONGEST_HALT_PAUSE_NANOS : LONGEST_OUTAGE_PAUSE_NANOS);
        }
        Duration patience = settings.patience();
        if (!halt && patience != null && lastFailureNanos - firstFailureNanos >= patience.toNanos()) {
            throw failure;
        }
        status = new LoadStatus(state, failure.getMessage());
    }
}
