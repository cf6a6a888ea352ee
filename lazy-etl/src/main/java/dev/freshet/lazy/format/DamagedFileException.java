package dev.freshet.lazy.format;

import java.io.IOException;

/** A file whose content cannot be trusted. The message gives the place in it and the reason, but not its name. */
public final class DamagedFileException extends IOException {
    public DamagedFileException(long offset, String reason) {
        this("offset " + offset + ": " + reason);
    }

    public DamagedFileException(String placeAndReason) {
        super(placeAndReason);
    }
}
