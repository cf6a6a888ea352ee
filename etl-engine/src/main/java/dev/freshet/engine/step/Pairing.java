package dev.freshet.engine.step;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells updates from deletes, wherever packs are cut. It holds a retraction back until the next row shows whether it
 * is the first half of an update, so it must be {@linkplain #flush flushed} before a position ends.
 *
 * @param <R> a row, in the form that the operator works with
 */
public final class Pairing<R> {
    /** An insert has no row before, and a delete has none after. */
    public record Change<R>(@Nullable R before, @Nullable R after, int cause) {}

    private final BiPredicate<R, R> belongTogether;
    private final Deque<Change<R>> changes = new ArrayDeque<>();
    private @Nullable R held;
    private int heldCause;

    /** A retraction and the addition after it are an update if they have one cause and pass this test. */
    public Pairing(BiPredicate<R, R> belongTogether) {
        this.belongTogether = belongTogether;
    }

    public void add(R row, boolean retraction, int cause) {
        if (held != null && (retraction || cause != heldCause || !belongTogether.test(held, row))) {
            flush();
        }
        if (retraction) {
            held = row;
            heldCause = cause;
        } else {
            changes.add(new Change<>(held, row, cause));
            held = null;
        }
    }

    /** Takes a retraction that is still held for a delete. */
    public void flush() {
        if (held != null) {
            changes.add(new Change<>(held, null, heldCause));
            held = null;
        }
    }

    public boolean hasNext() {
        return !changes.isEmpty();
    }

    public Change<R> next() {
        return changes.remove();
    }
}
