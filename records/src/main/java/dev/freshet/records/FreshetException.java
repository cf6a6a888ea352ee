package dev.freshet.records;

import org.jspecify.annotations.Nullable;

/** A failure that a user can act on. Its message is one line that names the place and the remedy. */
public class FreshetException extends RuntimeException {
    /** Whose fault it is. */
    public enum Fault {
        /** The command line, the pipeline file or a call to the client is wrong. */
        USAGE,
        /** An input file cannot be read as a whole. */
        INPUT,
        /** A port, disk, database or peer is not available. */
        ENVIRONMENT,
        /** Stored or received bytes are damaged, too new, or do not fit the rest. Going on would be a guess. */
        INTEGRITY
    }

    private final Fault fault;

    public FreshetException(Fault fault, String message) {
        this(fault, message, null);
    }

    public FreshetException(Fault fault, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.fault = fault;
    }

    public Fault fault() {
        return fault;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
