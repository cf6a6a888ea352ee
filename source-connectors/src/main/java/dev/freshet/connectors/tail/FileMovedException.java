package dev.freshet.connectors.tail;

/** A file was renamed, deleted or truncated since it was sighted, so whatever was concluded from that is void. */
final class FileMovedException extends RuntimeException {
    FileMovedException() {
        super(null, null, false, false);
    }
}
