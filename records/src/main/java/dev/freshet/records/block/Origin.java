package dev.freshet.records.block;

/**
 * Where a row came from.
 *
 * @param position the log position that made the row; 0 if that is not known
 * @param name the file or sender of the change that led to it; empty for a computed row
 */
public record Origin(long position, String name, long line) {
    public static final long NO_LINE = -1;
    public static final Origin UNKNOWN = new Origin(0, "", NO_LINE);

    /** As a reject names it. */
    public String text() {
        return line == NO_LINE ? name : name + ":" + line;
    }
}
