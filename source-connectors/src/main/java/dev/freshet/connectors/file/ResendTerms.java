package dev.freshet.connectors.file;

import java.nio.file.Path;
import java.util.Optional;

/**
 * How a file of a source with no key is treated when it has changed since it was sent.
 *
 * @param fingerprints the folder in which its rows are remembered. With none, every changed file is refused
 * @param rejects tells which rows were rejected by a step, and so may be mended too
 * @param asNew whether a changed file is loaded whole, even if that doubles rows
 */
public record ResendTerms(Optional<Path> fingerprints, RejectedLines rejects, boolean asNew) {
    /** For a file that is sent once. */
    public static final ResendTerms UNRECORDED = new ResendTerms(Optional.empty(), RejectedLines.UNKNOWN, false);
}
