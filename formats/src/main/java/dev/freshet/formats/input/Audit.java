package dev.freshet.formats.input;

import java.util.function.Consumer;

/**
 * Looks at all the records of a file, in order, for what its start did not show. It throws {@link
 * UnusableFileException} where going on would be a guess.
 */
public interface Audit {
    /** Reads the file's records once more. */
    interface Rereading {
        void forEach(Consumer<Records> action);
    }

    void inspect(Records records);

    /** Is called after the last records. */
    default void finish(Rereading file) {}
}
