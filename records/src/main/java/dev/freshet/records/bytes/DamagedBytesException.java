package dev.freshet.records.bytes;

import dev.freshet.records.FreshetException;

/** Bytes that no Freshet encoder wrote. The catcher knows where they came from, and adds that. */
public final class DamagedBytesException extends FreshetException {
    public DamagedBytesException(String message) {
        super(Fault.INTEGRITY, message);
    }
}
