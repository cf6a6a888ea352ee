package dev.freshet.regulator;

import dev.freshet.records.FreshetException;

/** The spool has no room, and took nothing. The same call may be made again later. */
public final class SpoolFullException extends FreshetException {
    SpoolFullException(String message) {
        super(Fault.ENVIRONMENT, message);
    }
}
