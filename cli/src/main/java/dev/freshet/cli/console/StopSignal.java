package dev.freshet.cli.console;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Resources;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** What ends a service or the demo: SIGTERM, Ctrl-C or a failure. Other commands just die of a signal, which is safe. */
public final class StopSignal {
    private static final int LONGEST_STOP_SECONDS = 60;

    private final CompletableFuture<Optional<FreshetException>> stop = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    private final Resources temporary = new Resources();
    private volatile boolean heeded;

    public static StopSignal ofProcess() {
        StopSignal signal = new StopSignal();
        Runtime.getRuntime().addShutdownHook(new Thread(signal::onShutdown, "freshet-stop"));
        return signal;
    }

    public void request() {
        stop.complete(Optional.empty());
    }

    public void fail(FreshetException cause) {
        stop.complete(Optional.of(cause));
    }

    /** From now on a signal only requests a stop, and the process ends when its command does. */
    public void heed() {
        heeded = true;
    }

    public boolean isRequested() {
        return stop.isDone();
    }

    /** Waits that long, unless a stop is requested first. */
    public boolean isRequestedWithin(Duration time) throws InterruptedException {
        try {
            stop.get(time.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            return isRequested();
        }
    }

    /** Announces that the service is ready, then waits for a request to stop, or throws the failure that came first. */
    public void await(Runnable announcement) {
        await(announcement, stop);
    }

    /** The same, but it also returns when something else has happened. */
    public void await(Runnable announcement, CompletableFuture<?> otherwise) {
        heed();
        announcement.run();
        CompletableFuture.anyOf(stop, otherwise).join();
        Optional<FreshetException> failure = stop.getNow(Optional.empty());
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    /** Opens something that a signal must not leave behind. Its owner still closes it, so it may be closed twice. */
    public <T extends AutoCloseable> T closeOnSignal(Supplier<T> opening) {
        synchronized (temporary) {
            return temporary.add(opening.get());
        }
    }

    public void exit(int code) {
        exitCode.complete(code);
        System.exit(code);
    }

    private void onShutdown() {
        temporary.close();
        if (heeded && !exitCode.isDone()) {
            request();
            // Only a halt can replace the 143 that the JVM exits with after a signal.
            Runtime.getRuntime()
                    .halt(exitCode.completeOnTimeout(ExitCode.FAILED, LONGEST_STOP_SECONDS, TimeUnit.SECONDS)
                            .join());
        }
    }
}
