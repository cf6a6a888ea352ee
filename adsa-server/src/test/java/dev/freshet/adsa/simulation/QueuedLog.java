package dev.freshet.adsa.simulation;

import dev.freshet.adsa.log.BlockIntake;
import dev.freshet.adsa.log.LogAppender;
import dev.freshet.adsa.log.LogFeedback;
import java.util.ArrayDeque;
import java.util.Deque;

/** {@link dev.freshet.adsa.log.StagingLog} without its thread: what is asked waits for a step, and a crash drops it. */
final class QueuedLog implements BlockIntake, LogFeedback {
    private final LogAppender stager;
    private final Deque<Runnable> commands = new ArrayDeque<>();
    private boolean nearlyFull;

    QueuedLog(LogAppender stager) {
        this.stager = stager;
        this.nearlyFull = stager.isNearlyFull();
    }

    /** Returns whether the log grew. */
    boolean step() {
        long before = stager.lastPosition();
        while (!commands.isEmpty()) {
            commands.remove().run();
        }
        stager.step();
        nearlyFull = stager.isNearlyFull();
        return stager.lastPosition() > before;
    }

    void appendTick() {
        commands.add(stager::appendTick);
    }

    @Override
    public void attach(Peer peer) {
        commands.add(() -> stager.attach(peer));
    }

    @Override
    public void offer(Peer peer, byte[] block, Runnable released) {
        commands.add(() -> stager.offer(peer, block, released));
    }

    @Override
    public void detach(Peer peer) {
        commands.add(() -> stager.detach(peer));
    }

    @Override
    public long lastPosition() {
        return stager.lastPosition();
    }

    @Override
    public void rejected(long position, long count) {
        commands.add(() -> stager.rejected(position, count));
    }

    @Override
    public void loadedThrough(long position) {
        commands.add(() -> stager.loadedThrough(position));
    }

    @Override
    public void trimThrough(long position) {
        commands.add(() -> stager.trimThrough(position));
    }

    @Override
    public boolean isNearlyFull() {
        return nearlyFull;
    }
}
