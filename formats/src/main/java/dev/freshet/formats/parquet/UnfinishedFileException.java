package dev.freshet.formats.parquet;

import dev.freshet.formats.input.UnusableFileException;

/** A Parquet file that lacks its footer, which is written last. */
public final class UnfinishedFileException extends UnusableFileException {
    UnfinishedFileException() {
        super("it does not end as a Parquet file does, so it is cut short or still being written; get a whole copy");
    }
}
