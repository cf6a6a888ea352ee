package dev.freshet.connectors.file;

/** Hears how sending goes, on the thread that sends. */
public interface SendListener {
    /** How far all the files together have come. Bytes are counted as the files lie on disk. */
    record Progress(long readBytes, long totalBytes, long sentRows, long loadedRows) {}

    /** One line that the user should see, such as that a file's column is ignored. */
    default void notice(String message) {}

    /** Called after each block, and a few times a second while the warehouse catches up. */
    default void progress(Progress progress) {}

    /** Called in the files' order, as each is loaded. */
    default void loaded(FileOutcome outcome) {}
}
