package dev.freshet.records.block;

import static dev.freshet.records.Messages.quote;

import dev.freshet.records.FreshetException;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Times;
import java.time.Instant;
import java.util.Optional;

/**
 * The terms on which rows are sent as the whole of a keyed source, so that absent keys are deleted.
 *
 * @param asOf the source time of all its changes and deletes
 * @param maxDeletes empty where the sender reads the source itself, and so cannot have been given a failed export
 */
public record Snapshot(Optional<Instant> asOf, Optional<DeleteLimit> maxDeletes) {
    /**
     * Marks {@link Changes} as a part of a snapshot. A source has one snapshot under way at a time: a beginning
     * abandons any that has not ended.
     *
     * @param unreadableKeys the keys of the part's unreadable rows, as far as those could be read, in a pack with the
     *     columns of its rows. They are not absent
     */
    public record Part(Snapshot snapshot, boolean begins, boolean ends, RowPack unreadableKeys) {}

    /** Throws {@link dev.freshet.records.type.BadValueException} for a time that no column could hold. */
    public Snapshot {
        asOf.ifPresent(Times::micros);
    }

    /** Throws a usage error for a source that cannot take a snapshot. */
    public static void requireKeyed(SourceSpec source) {
        if (!source.isKeyed()) {
            throw new FreshetException(
                    FreshetException.Fault.USAGE,
                    "a snapshot deletes absent keys, but source " + quote(source.name())
                            + " has no key; give it one, or send the rows as they are");
        }
    }
}
