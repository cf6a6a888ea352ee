package dev.freshet.connectors.tail;

/** A file was renamed, deleted or truncated since its {@link FileStat} was taken, so the poll must look again. */
final class FileMovedException extends RuntimeException {
    FileMovedException() {
        super(null, null, false, false);
    }
}
