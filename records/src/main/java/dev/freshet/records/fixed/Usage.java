package dev.freshet.records.fixed;

/** How a field's bytes stand for its value. */
public enum Usage {
    /** Text that is read as a CSV field is, by the type of its column. */
    SPELLED,
    TEXT,
    /** Text in UTF-16. */
    NATIONAL,
    /** A digit a byte. The first or last may carry a sign, or a sign may stand beside them. */
    ZONED,
    /** A number as a report prints it. */
    EDITED,
    /** Two digits a byte, and then a sign. */
    PACKED,
    /** Two digits a byte, and no sign. */
    UNSIGNED_PACKED,
    /** A big-endian integer. */
    BINARY,
    /** An integer in its machine's byte order. */
    NATIVE,
    FLOAT;

    /** Whether any byte may turn up, a line end included. */
    public boolean isBinary() {
        return this != SPELLED && this != TEXT && this != ZONED && this != EDITED;
    }

    public boolean isText() {
        return this == SPELLED || this == TEXT || this == NATIONAL;
    }
}
