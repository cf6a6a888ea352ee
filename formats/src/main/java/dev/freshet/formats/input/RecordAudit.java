package dev.freshet.formats.input;

import java.util.function.Consumer;

/**
 * Looks at all the records of a file, in order, for what its start did not show. It throws {@link
 * UnusableFileException} where going on would be a guess.
 */
public interface RecordAudit {
    /** Reads the file's records once more. */
    interface Rereading {
        void forEach(Consumer<RecordBatch> action);
    }

    void inspect(RecordBatch records);

    /**
     * Whether a glance at whole lines, which have not been cut into records, shows that nothing in them would be
     * refused. Most files are checked so, which takes a fraction of the time.
     */
    default boolean passesAtGlance(RecordBatch lines, boolean nearEnd) {
        return false;
    }

    /** Is called after the last records. */
    default void finish(Rereading file) {}
}
