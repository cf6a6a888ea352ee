package dev.freshet.regulator.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** The newest moment before which all of a source's changes are staged. Any thread may call it. */
public final class SourceWatermark {
    private static final int MAX_CANDIDATES = 256;

    private record Candidate(long nanos, BooleanSupplier isStaged) {}

    private final Deque<Candidate> candidates = new ArrayDeque<>();
    private OptionalLong throughNanos = OptionalLong.empty();

    /** Offers a moment of {@link System#nanoTime}, which counts once the blocks that lead up to it are staged. */
    public synchronized void offer(long nanos, BooleanSupplier isStaged) {
        if (candidates.size() == MAX_CANDIDATES) {
            dropEveryOther();
        }
        candidates.addLast(new Candidate(nanos, isStaged));
    }

    /** Empty until the first moment counts. */
    public synchronized OptionalLong throughNanos() {
        while (!candidates.isEmpty() && candidates.getFirst().isStaged().getAsBoolean()) {
            throughNanos = OptionalLong.of(candidates.removeFirst().nanos());
        }
        return throughNanos;
    }

    /** Withdraws the moments whose blocks are not staged, because their connection has ended. */
    public synchronized void withdrawUnstaged() {
        var unused = throughNanos();
        candidates.clear();
    }

    /** A dropped moment only makes the watermark move in a larger step. */
    private void dropEveryOther() {
        boolean drops = false;
        for (Iterator<Candidate> each = candidates.iterator(); each.hasNext(); drops = !drops) {
            each.next();
            if (drops) {
                each.remove();
            }
        }
    }
}
