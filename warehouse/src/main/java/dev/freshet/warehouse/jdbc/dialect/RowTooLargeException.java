package dev.freshet.warehouse.jdbc.dialect;

import java.sql.SQLDataException;

/** A row that no statement can carry to the server. */
public final class RowTooLargeException extends SQLDataException {
    private final int limitBytes;

    public RowTooLargeException(int rowBytes, int limitBytes) {
        super(
                "the row takes " + rowBytes + " bytes, and the server's max_allowed_packet leaves room for "
                        + limitBytes,
                "22000");
        this.limitBytes = limitBytes;
    }

    public int limitBytes() {
        return limitBytes;
    }
}
