package dev.freshet.adsa.change;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** Work on a thread of its own, until it is closed. Whatever it throws is reported, never lost. */
public final class BackgroundThread implements AutoCloseable {
    /** Ends when it is interrupted. */
    public interface Work {
        void run() throws InterruptedException;
    }

    private final Thread thread;

    public BackgroundThread(String name, Work work, Consumer<FreshetException> onFailure) {
        thread = new Thread(() -> run(name, work, onFailure), "freshet-" + name);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        thread.interrupt();
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                // What it works on is closed next, which native code does not survive.
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void run(String name, Work work, Consumer<FreshetException> onFailure) {
        try {
            work.run();
        } catch (InterruptedException | CancellationException closing) {
            Thread.currentThread().interrupt();
        } catch (FreshetException e) {
            onFailure.accept(e);
        } catch (RuntimeException | Error e) {
            onFailure.accept(new FreshetException(Fault.ENVIRONMENT, "the " + name + " failed: " + e, e));
        }
    }
}
