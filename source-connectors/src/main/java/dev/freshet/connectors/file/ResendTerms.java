package dev.freshet.connectors.file;

import java.nio.file.Path;
import java.util.Optional;

/**
 * How a file of a source with no key is treated when it has changed since it was sent.
 *
 * @param fingerprints the folder in which its rows are remembered. With none, no changed file counts as mended
 * @param rejects tells which rows were rejected by a step, and so may be mended too
 * @param loaded is asked about a file whose earlier rows are not remembered
 * @param asNew whether a changed file is loaded whole, even if that doubles rows
 */
public record ResendTerms(Optional<Path> fingerprints, RejectedLines rejects, WarehouseRows loaded, boolean asNew) {
    /** For a file that is sent once. */
    public static final ResendTerms UNRECORDED = new ResendTerms(Optional.empty(), RejectedLines.UNKNOWN, false);

    /** For a sender that cannot read the warehouse's tables. */
    public ResendTerms(Optional<Path> fingerprints, RejectedLines rejects, boolean asNew) {
        this(fingerprints, rejects, WarehouseRows.UNKNOWN, asNew);
    }
}
