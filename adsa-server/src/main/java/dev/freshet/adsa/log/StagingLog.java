package dev.freshet.adsa.log;

import static java.util.Objects.requireNonNull;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.Instruction;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.log.Disk;
import dev.freshet.records.log.LocalDisk;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * The log of a running staging area: a {@link LogAppender} on a thread of its own. Any thread may call it. Changes take
 * effect in the order they were asked for, after the call returns; all that gathers during one fsync shares the next.
 */
public final class StagingLog implements LogFeedback, AutoCloseable {
    private static final long STATUS_PATIENCE_SECONDS = 10;

    /** Hears, on the log's thread, of each fsync that made entries durable. */
    public interface SyncListener {
        void synced(long blockBytes, long nanos);
    }

    private final LogAppender appender;
    private final long lastPositionAtOpen;
    private final AtomicLong backlogRejects = new AtomicLong();
    private final IntakeThread thread;
    private final Set<LogReader> readers = ConcurrentHashMap.newKeySet();
    private long announcedPosition;
    private long announcedBytes;
    private volatile SyncListener syncListener = (blockBytes, nanos) -> {};
    private volatile boolean nearlyFull;

    private StagingLog(LogAppender appender) {
        this.appender = appender;
        this.lastPositionAtOpen = appender.lastPosition();
        this.announcedPosition = lastPositionAtOpen;
        this.nearlyFull = appender.isNearlyFull();
        this.thread = new IntakeThread("log", appender, this::commit, this::cleanUp);
    }

    /** Locks the folder, and recovers the log in it or starts one. */
    public static StagingLog open(Path directory, LogLimits settings, InstantSource clock) {
        return open(LocalDisk.lock(directory), settings, clock);
    }

    public static StagingLog open(Disk disk, LogLimits settings, InstantSource clock) {
        StagingLog log = new StagingLog(
                new LogAppender(disk, settings, clock, UUID.randomUUID().toString()));
        log.thread.start();
        return log;
    }

    /** Random, and made with the log: 36 characters. */
    public String id() {
        return appender.id();
    }

    /** The oldest entry that is not trimmed; {@code lastPosition() + 1} if there is none. */
    public long firstPosition() {
        return appender.firstPosition();
    }

    @Override
    public long lastPosition() {
        return appender.lastPosition();
    }

    /** A reader of the entries after that position. Do not trim what it has yet to read. */
    public LogReader readAfter(long position) {
        LogReader reader = new LogReader(appender.readAfter(position), readers::remove);
        readers.add(reader);
        if (thread.ended().isDone()) {
            reader.close();
        }
        return reader;
    }

    /** The same for a caller that never waits for more. */
    public EntryReader entriesAfter(long position) {
        return appender.readAfter(position);
    }

    /** An entry that the log has. */
    public LogEntry entryAt(long position) {
        try (EntryReader entries = entriesAfter(position - 1)) {
            return requireNonNull(entries.poll());
        }
    }

    /** Waits until the instructions are durable, and returns the position of the last. */
    public long append(List<Instruction> instructions) {
        return call(() -> appender.append(instructions));
    }

    /** Appends changes that the staging area has found itself, also while senders are held back. */
    public void appendOwn(List<Changes> changes) {
        byte[] encoded = new ChangesCodec().write(changes);
        call(() -> appender.appendOwn(encoded));
    }

    /** The last position, once all that was asked so far has taken effect. */
    public long settledPosition() {
        return append(List.of());
    }

    /** Holds senders back, or lets them go on. Returns the last position. */
    public long pause(boolean pauses) {
        thread.submit(() -> appender.pause(pauses));
        return settledPosition();
    }

    /** Blocks also wait whenever the condition holds. It is asked on the log's thread, and must answer at once. */
    public void holdBackWhile(BooleanSupplier condition) {
        thread.submit(() -> appender.holdBackWhile(condition));
    }

    public void configure(LogLimits settings) {
        thread.submit(() -> appender.configure(settings));
    }

    /** Has senders told why rows do not reach the warehouse; empty once they do again. */
    public void stalled(String reason) {
        thread.submit(() -> appender.stalled(reason));
    }

    public void appendTick() {
        thread.submit(appender::appendTick);
    }

    @Override
    public void rejected(long position, long count) {
        if (position <= lastPositionAtOpen) {
            backlogRejects.addAndGet(count);
        }
        thread.submit(() -> appender.rejected(position, count));
    }

    /** The last entry that an earlier process has staged. */
    public long lastPositionAtOpen() {
        return lastPositionAtOpen;
    }

    /** How many rows of those entries have been rejected since. Their senders may have gone without hearing of it. */
    public long backlogRejects() {
        return backlogRejects.get();
    }

    @Override
    public void loadedThrough(long position) {
        thread.submit(() -> appender.loadedThrough(position));
    }

    @Override
    public void trimThrough(long position) {
        thread.submit(() -> appender.trimThrough(position));
    }

    @Override
    public boolean isNearlyFull() {
        return nearlyFull;
    }

    /** Waits for the log's thread, which may be in an fsync. */
    public LogStatus status() {
        CompletableFuture<LogStatus> status = new CompletableFuture<>();
        thread.submit(() -> status.complete(appender.status()));
        try {
            return status.orTimeout(thread.ended().isDone() ? 0 : STATUS_PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            throw new FreshetException(
                    Fault.ENVIRONMENT, "the log does not answer: it has stopped, or its disk hangs", e);
        }
    }

    /** Calls back once if the log fails, on any thread, after its readers are closed. It then stages nothing more. */
    public void onFailure(Consumer<FreshetException> listener) {
        thread.onFailure(listener);
    }

    public void onSync(SyncListener listener) {
        syncListener = listener;
    }

    public BlockIntake intake() {
        return thread;
    }

    /** Finishes what was asked so far, closes the readers and frees the folder. */
    @Override
    public void close() {
        thread.close();
    }

    private long call(LongSupplier command) {
        CompletableFuture<Long> answer = new CompletableFuture<>();
        thread.submit(() -> answer.complete(command.getAsLong()));
        CompletableFuture.anyOf(answer, thread.ended()).join();
        if (!answer.isDone()) {
            throw new FreshetException(Fault.ENVIRONMENT, "the log has stopped; start the service again");
        }
        return answer.join();
    }

    private void cleanUp() {
        try (appender) {
            readers.forEach(LogReader::close);
        }
    }

    /** Returns whether blocks still wait for room. */
    private boolean commit() {
        long startNanos = System.nanoTime();
        appender.step();
        nearlyFull = appender.isNearlyFull();
        if (appender.lastPosition() > announcedPosition) {
            long nanos = System.nanoTime() - startNanos;
            readers.forEach(LogReader::wake);
            syncListener.synced(appender.appendedBytes() - announcedBytes, nanos);
            announcedPosition = appender.lastPosition();
            announcedBytes = appender.appendedBytes();
        }
        return appender.isHoldingBack();
    }
}
