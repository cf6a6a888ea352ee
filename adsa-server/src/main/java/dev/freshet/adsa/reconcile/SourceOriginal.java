package dev.freshet.adsa.reconcile;

import dev.freshet.records.block.Changes;
import java.util.function.Consumer;

/**
 * A source's rows as they really are.
 *
 * @param origin the table or file, as a reject names it
 * @param isLive whether it goes on changing, so that some changes are always on their way
 * @param reader gives all of its rows, any number of times
 */
public record SourceOriginal(String source, String origin, boolean isLive, Reader reader) {
    /** Reads a source whole. */
    public interface Reader {
        void read(Consumer<Changes> sink) throws InterruptedException;
    }
}
