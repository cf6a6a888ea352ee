package dev.freshet.cli;

import dev.freshet.records.FreshetException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** What ends a service: SIGTERM, Ctrl-C or a failure. Other commands just die of a signal, which is safe. */
final class StopSignal {
    private static final int LONGEST_STOP_SECONDS = 60;

    private final CompletableFuture<Optional<FreshetException>> stop = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    private volatile boolean heeded;

    static StopSignal ofProcess() {
        StopSignal signal = new StopSignal();
        Runtime.getRuntime().addShutdownHook(new Thread(signal::onShutdown, "freshet-stop"));
        return signal;
    }

    void request() {
        stop.complete(Optional.empty());
    }

    void fail(FreshetException cause) {
        stop.complete(Optional.of(cause));
    }

    /** Announces that the service is ready, then waits for a request to stop, or throws the failure that came first. */
    void await(Runnable announcement) {
        heeded = true;
        announcement.run();
        Optional<FreshetException> failure = stop.join();
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    void exit(int code) {
        exitCode.complete(code);
        System.exit(code);
    }

    private void onShutdown() {
        if (heeded && !exitCode.isDone()) {
            request();
            // Only a halt can replace the 143 that the JVM exits with after a signal.
            Runtime.getRuntime()
                    .halt(exitCode.completeOnTimeout(ExitCode.FAILED, LONGEST_STOP_SECONDS, TimeUnit.SECONDS)
                            .join());
        }
    }
}
