package dev.freshet.records.type;

/** A value that does not fit its type. It rejects one row, which is routine, so it has no stack trace. */
public final class BadValueException extends RuntimeException {
    public BadValueException(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
