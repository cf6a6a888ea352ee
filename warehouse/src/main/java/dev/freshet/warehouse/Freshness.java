package dev.freshet.warehouse;

import java.util.Optional;

/**
 * How fresh a table or a view is.
 *
 * @param micros it holds all that its live sources committed, and all else that was staged, before this time
 * @param waitsFor the source that keeps it from being fresher, if one does
 */
public record Freshness(long micros, Optional<String> waitsFor) {
    /** The time of a table that has never held all of a live source, and so is complete through no time at all. */
    public static final long NEVER_MICROS = 0;
}
