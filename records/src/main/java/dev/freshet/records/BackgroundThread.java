package dev.freshet.records;

import dev.freshet.records.FreshetException.Fault;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Work on a daemon thread of its own. All modules share this shell, so that their threads are named, stopped and heard from in the same
 * way. Whatever the work throws is reported, never lost.
 */
public final class BackgroundThread implements AutoCloseable {
    /** It ends by returning, or by throwing once it is interrupted. */
    public interface Work {
        void run() throws InterruptedException;
    }

    private final Thread thread;
    private volatile boolean stopRequested;

    private BackgroundThread(String name, Work work, Consumer<FreshetException> onFailure) {
        thread = new Thread(() -> run(name, work, onFailure), "freshet-" + name);
        thread.setDaemon(true);
    }

    /**
     * A thread that does nothing until it is {@linkplain #start started}.
     *
     * @param name such as {@code log reader}; it is also what a message calls the work
     * @param onFailure is called on the thread, as the last thing that it does
     */
    public static BackgroundThread of(String name, Work work, Consumer<FreshetException> onFailure) {
        return new BackgroundThread(name, work, onFailure);
    }

    /** The same for work that deals with all that it expects. Anything else goes to the handler of uncaught exceptions. */
    public static BackgroundThread of(String name, Work work) {
        return of(name, work, failure -> {
            throw failure;
        });
    }

    public BackgroundThread start() {
        thread.start();
        return this;
    }

    public boolean isCurrent() {
        return thread.equals(Thread.currentThread());
    }

    /** Ends the thread's present or next {@link LockSupport#park}. */
    public void unpark() {
        LockSupport.unpark(thread);
    }

    /** Asks the work to stop, and does not wait for it. */
    public void interrupt() {
        stopRequested = true;
        thread.interrupt();
    }

    /** Waits for the end, even if the caller is interrupted: what the work uses is closed next, which native code does not survive. */
    public void join() {
        boolean interrupted = false;
        while (thread.isAlive() && !isCurrent()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits for the end of work that is safe to leave behind, until the time is up or the caller is interrupted. */
    public void join(Duration timeout) {
        try {
            TimeUnit.NANOSECONDS.timedJoin(thread, isCurrent() ? 0 : timeout.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Interrupts the work, and waits for its end. */
    @Override
    public void close() {
        interrupt();
        join();
    }

    private void run(String name, Work work, Consumer<FreshetException> onFailure) {
        try {
            work.run();
        } catch (FreshetException e) {
            onFailure.accept(e);
        } catch (InterruptedException | RuntimeException | Error e) {
            // A cancellation means that something which the work uses has been closed before it.
            boolean isStop = e instanceof CancellationException || (e instanceof InterruptedException && stopRequested);
            if (!isStop) {
                onFailure.accept(new FreshetException(Fault.ENVIRONMENT, "the " + name + " failed: " + e, e));
            }
        }
    }
}
