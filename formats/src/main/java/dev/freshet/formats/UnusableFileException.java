package dev.freshet.formats;

/** A file of which no row should be loaded. {@link ChangeReader} adds the file's name. */
final class UnusableFileException extends RuntimeException {
    UnusableFileException(String reason) {
        super(reason);
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}
