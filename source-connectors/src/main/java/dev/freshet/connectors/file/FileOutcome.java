package dev.freshet.connectors.file;

import dev.freshet.records.Messages;
import java.nio.file.Path;
import java.util.Locale;

/**
 * What sending a file did.
 *
 * @param sentRows the rows that this run sent, unreadable ones included
 * @param rejectedRows the rejects that they led to, in reading or in a step
 */
public record FileOutcome(Path path, String source, State state, long sentRows, long rejectedRows) {
    /** How the file compared with what the staging area had of it. */
    public enum State {
        NEW,
        /** An earlier run had stopped part of the way through. */
        RESUMED,
        GROWN,
        /** Rows that had been rejected were mended or taken out, and perhaps others added. */
        MENDED,
        /** Other content had been loaded from this path. */
        CHANGED,
        ALREADY_LOADED
    }

    /** One line for the user, such as {@code sales.csv: grown: 12 new rows, 1 rejected}. */
    public String summary() {
        String what = switch (state) {
            case NEW -> rows("");
            case RESUMED -> "resumed: " + rows("more ");
            case GROWN -> "grown: " + rows("new ");
            case MENDED -> "mended: " + rows("new ");
            case CHANGED -> "changed: loaded as a new file: " + rows("");
            case ALREADY_LOADED -> "already loaded";
        };
        return Messages.printable(path.toString()) + ": " + what + rejects();
    }

    private String rejects() {
        String form = rejectedRows <= sentRows ? ", %,d rejected" : ", %,d rejects (a row can lead to several)";
        return rejectedRows == 0 ? "" : String.format(Locale.ROOT, form, rejectedRows);
    }

    private String rows(String kind) {
        return String.format(Locale.ROOT, "%,d %s%s", sentRows, kind, sentRows == 1 ? "row" : "rows");
    }
}
