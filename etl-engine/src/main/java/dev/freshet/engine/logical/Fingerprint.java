package dev.freshet.engine.logical;

import dev.freshet.records.bytes.Digest;
import java.util.List;

/**
 * The one test of whether two things compute the same. It decides which steps are merged, whether a log may be
 * replayed under a plan, and what an edit leaves valid.
 *
 * <p>It hashes structure, with every name quoted, so {@code [a, b]} and {@code ["a, b"]} differ. Places and the order
 * within a set play no part.
 */
public final class Fingerprint {
    private Fingerprint() {}

    /** The parts are records of the logical plan, single values, or collections of these. */
    public static String of(Object... parts) {
        return Digest.hex(PlanCodec.canonical(List.of(parts)));
    }
}
