package dev.freshet.adsa.log;

import dev.freshet.records.BackgroundThread;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Lets any thread call an {@link BlockIntake} that has no thread of its own. Calls take effect in the order in which they were
 * made. All that gather during one commit share the next, which is what makes it a group commit.
 */
final class IntakeThread implements BlockIntake, AutoCloseable {
    private static final long RETRY_MILLIS = 200;

    private final BlockIntake target;
    private final BooleanSupplier commit;
    private final Runnable cleanUp;
    private final BackgroundThread thread;
    /** Bounded by its callers: blocks by their senders' credit, the rest by the entries that they speak of. */
    private final BlockingQueue<Runnable> commands = new LinkedBlockingQueue<>();

    private final CompletableFuture<FreshetException> failure = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private boolean stopping;

    /**
     * @param commit follows each batch of calls, and returns whether blocks still wait, so that it must be repeated soon
     * @param cleanUp runs last on the thread, also after a failure
     */
    IntakeThread(String name, BlockIntake target, BooleanSupplier commit, Runnable cleanUp) {
        this.target = target;
        this.commit = commit;
        this.cleanUp = cleanUp;
        this.thread = BackgroundThread.of(name, this::run, failure::complete);
    }

    void start() {
        thread.start();
    }

    @Override
    public void attach(Peer peer) {
        submit(() -> target.attach(peer));
    }

    @Override
    public void offer(Peer peer, byte[] block, Runnable released) {
        submit(() -> target.offer(peer, block, released));
    }

    @Override
    public void detach(Peer peer) {
        submit(() -> target.detach(peer));
    }

    /** Has the thread run the command, unless it has ended. */
    void submit(Runnable command) {
        if (!ended.isDone()) {
            commands.add(command);
        }
    }

    /** Completes when the thread takes no more commands, before it cleans up. */
    CompletableFuture<Void> ended() {
        return ended;
    }

    /** Calls back once if the thread fails, after it has cleaned up. */
    void onFailure(Consumer<FreshetException> listener) {
        var unused = failure.thenAccept(listener);
    }

    /** Finishes what was asked so far. */
    @Override
    public void close() {
        submit(() -> stopping = true);
        thread.join();
    }

    private void run() throws InterruptedException {
        try (Resources atEnd = new Resources()) {
            atEnd.add(cleanUp::run);
            atEnd.add(() -> ended.complete(null));
            boolean blocksWait = false;
            while (!stopping) {
                runBatch(blocksWait);
                blocksWait = commit.getAsBoolean();
            }
        }
    }

    /** The commands hold their blocks, so the batch must be gone before the commit releases those. */
    private void runBatch(boolean blocksWait) throws InterruptedException {
        Runnable first = blocksWait ? commands.poll(RETRY_MILLIS, TimeUnit.MILLISECONDS) : commands.take();
        if (first != null) {
            List<Runnable> batch = new ArrayList<>(List.of(first));
            commands.drainTo(batch);
            batch.forEach(Runnable::run);
        }
    }
}
