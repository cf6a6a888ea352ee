package dev.freshet.records.block;

import java.util.Locale;

/**
 * A row that did not reach the warehouse, and why.
 *
 * @param position the log position at which it was rejected
 * @param step the source, step or table that rejected it
 * @param number counts that step's rejects at that position. With those two it identifies the reject in every replay
 * @param stagedMicros when that position was staged
 * @param origin the file and line, or the sender, that it came from; empty for a computed row
 * @param row a JSON object, or the text of a row that could not be read
 * @param status what has become of it. Each change is reported as the same reject again
 */
public record Reject(
        long position,
        String step,
        int number,
        long stagedMicros,
        String origin,
        String reason,
        String row,
        Status status) {
    /** Names one reject. The staged time tells it from one at the same position of another log. */
    public record Id(long position, String step, int number, long stagedMicros) {}

    /** Whether a replay can mend a reject, or what has put an end to it. */
    public enum Status {
        /** A replay would feed it in again. */
        OPEN,
        /** It is no row that a step could take again, as with a line that could not be read. */
        FINAL,
        /** Its row has been changed or deleted since. */
        SUPERSEDED,
        REPLAYED,
        DISCARDED;

        /** Whether somebody has yet to deal with it. */
        public boolean waits() {
            return this == OPEN || this == FINAL;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One that cannot be replayed. */
    public Reject(long position, String step, int number, long stagedMicros, String origin, String reason, String row) {
        this(position, step, number, stagedMicros, origin, reason, row, Status.FINAL);
    }

    public Id id() {
        return new Id(position, step, number, stagedMicros);
    }

    public Reject as(Status changed) {
        return new Reject(position, step, number, stagedMicros, origin, reason, row, changed);
    }

    public Reject because(String newReason) {
        return new Reject(position, step, number, stagedMicros, origin, newReason, row, status);
    }

    /** Whether, at this position, it tells of a newly rejected row and not of an earlier one's fate. */
    public boolean isNewAt(long current) {
        return position == current && status.waits();
    }
}
