package dev.freshet.warehouse;

import dev.freshet.records.FreshetException;
import org.jspecify.annotations.Nullable;

/** A call to the warehouse failed. Its transaction was applied wholly or not at all. */
public final class WarehouseException extends FreshetException {
    /** What the caller should do. */
    public enum Kind {
        /** Repeat the call soon: a lost connection, a deadlock, a lock wait, or a COMMIT that went unanswered. */
        OUTAGE,
        /**
         * Show the message and repeat the call slowly: the database refuses a row, or a table was altered. The call
         * succeeds once somebody has mended that.
         */
        HALT,
        /**
         * Stop: another staging area has taken over, log and warehouse do not fit together, a table is incompatible,
         * or the credentials were wrong from the start.
         */
        FATAL
    }

    private final Kind kind;

    public WarehouseException(Kind kind, String message) {
        this(kind, message, null);
    }

    public WarehouseException(Kind kind, String message, @Nullable Throwable cause) {
        super(kind == Kind.FATAL ? Fault.INTEGRITY : Fault.ENVIRONMENT, message, cause);
        this.kind = kind;
    }

    /** The two ends of the table services disagree about the pipeline. */
    public static WarehouseException differentPipelines(String difference) {
        return new WarehouseException(
                Kind.FATAL,
                "the staging area and the table services differ: " + difference
                        + "; start both from the same pipeline file");
    }

    public Kind kind() {
        return kind;
    }
}
