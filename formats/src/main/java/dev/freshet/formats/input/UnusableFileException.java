package dev.freshet.formats.input;

/** A file of which no row should be loaded. Whoever opened it adds the file's name. */
public class UnusableFileException extends RuntimeException {
    public UnusableFileException(String reason) {
        super(reason);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
