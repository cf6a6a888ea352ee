package dev.freshet.connectors.mysql.cursor;

import org.jspecify.annotations.Nullable;

/**
 * How many rows a table with no key must hold, by its copy and the events since. Such a table cannot be copied again, so
 * this is what tells whether a statement has added rows to it with no event for them.
 *
 * <pre>
 * count = nothing if it is unknown; else "#", the rows (base 36), and "?" while it is in question
 * </pre>
 *
 * @param rows negative if it is unknown
 * @param inQuestion whether a statement may have made it wrong since it was last compared with the table
 */
public record RowCount(long rows, boolean inQuestion) {
    public static final RowCount UNKNOWN = new RowCount(-1, false);
    public static final RowCount EMPTY = new RowCount(0, false);
    static final String FORM = "#[0-9a-z]{1,11}\\??";

    /** The text must have the {@link #FORM}. */
    public static RowCount parse(@Nullable String text) {
        return text == null
                ? UNKNOWN
                : new RowCount(Long.parseLong(text.replaceAll("[#?]", ""), Character.MAX_RADIX), text.endsWith("?"));
    }

    public boolean isKnown() {
        return rows >= 0;
    }

    public RowCount plus(long added) {
        return isKnown() && added != 0 ? new RowCount(rows + added, inQuestion) : this;
    }

    public RowCount questioned(boolean now) {
        return new RowCount(rows, now);
    }

    public String format() {
        return isKnown() || inQuestion
                ? "#" + Long.toString(Math.max(rows, 0), Character.MAX_RADIX) + (inQuestion ? "?" : "")
                : "";
    }
}
